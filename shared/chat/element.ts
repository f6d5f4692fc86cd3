// What `<surehand-chat>` and `<surehand-inbox>` have in common as custom elements.

// A server that renders the page has no HTMLElement.
export const Base = globalThis.HTMLElement ?? Object;

export function defineElement(name: string, element: CustomElementConstructor): void {
  // Nor has it custom elements, and a page may load a script twice.
  if (typeof customElements !== 'undefined' && !customElements.get(name))
    customElements.define(name, element);
}

/** A property that was set before the element was defined hides its setter. */
export function takeEarlySettings<Host extends object>(
  element: Host,
  names: readonly (keyof Host)[],
): void {
  for (const name of names) {
    if (!Object.hasOwn(element, name)) continue;
    const value = element[name];
    delete element[name];
    element[name] = value;
  }
}

export function findLocale(element: Element): string {
  const nearest = element.closest('[lang]') ?? document.documentElement;
  try {
    // Servers write `de_DE`, which `Intl` refuses.
    return new Intl.Locale(
      nearest.getAttribute('lang')?.trim().replaceAll('_', '-') ?? '',
    ).toString();
  } catch {
    return navigator.language;
  }
}

/** A constructed sheet needs no `unsafe-inline` in the page's Content Security Policy. */
export function adoptStyle(root: ShadowRoot, style: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  root.adoptedStyleSheets = [sheet];
}
