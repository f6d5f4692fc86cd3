type Child = Node | string | false | undefined;

// Unicode's blocks for the scripts that run right to left.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{1e800}-\u{1efff}]/u;

// Safari ends a composition before the Enter that ended it, which only this code gives away.
const IME_KEY_CODE = 229;

// A click that comes sooner was on its way before anyone could see the button.
const UNSEEN_MS = 500;

/** Strings become text nodes: nothing is ever parsed as HTML. A page styles it by `::part()`. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  part: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (part) element.setAttribute('part', (element.className = part));
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** Plain text, laid out in its own direction. */
export function makeText(tag: 'p' | 'span', part: string, text: string): HTMLElement {
  return Object.assign(make(tag, part, text), { dir: findDirection(text) });
}

/** A file's name, which leaves the direction of the words around it alone. */
export function makeName(name: string): HTMLElement {
  return make('bdi', 'name', name);
}

/** By most of its words, since `auto` goes by the first letter, which may be a brand's. */
export function findDirection(text: string): string {
  let lead = 0;
  for (const word of text.split(/\s+/)) {
    const [letter] = /\p{L}/u.exec(word) ?? [];
    if (letter) lead += RIGHT_TO_LEFT.test(letter) ? 1 : -1;
  }
  return lead > 0 ? 'rtl' : lead < 0 ? 'ltr' : 'auto';
}

export function button(part: string, label: string, onClick: () => unknown): HTMLButtonElement {
  const element = make('button', `button ${part}`, label);
  element.type = 'button';
  element.addEventListener('click', () => void onClick());
  return element;
}

/** For an answer to a summary. A click that was aimed at whatever stood there before does nothing. */
export function answerButton(...[part, label, onClick]: Parameters<typeof button>): HTMLElement {
  const element = button(part, label, onClick);
  element.ariaDisabled = 'true';
  setTimeout(() => (element.ariaDisabled = null), UNSEEN_MS);
  function guard(event: MouseEvent): void {
    // It counts the clicks in a row, and is 0 for a key, which must first have moved the focus here.
    const isUnseen = event.detail > 1 || (event.detail === 1 && element.ariaDisabled);
    if (isUnseen) event.stopImmediatePropagation();
  }
  element.addEventListener('click', guard, { capture: true });
  return element;
}

export function onEnter(input: HTMLElement, send: () => unknown): void {
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    if (event.keyCode === IME_KEY_CODE) return;
    event.preventDefault();
    send();
  });
}

/** Its key says all that it shows, so it is drawn only once. */
export interface Item {
  key: string;
  draw: () => HTMLElement;
}

/** Leaves what is already there alone, so that focus, a selection and a custom display last. */
export function createList(parent: HTMLElement): (items: Item[]) => HTMLElement[] {
  let shown = new Map<string, HTMLElement>();
  return (items) => {
    const next = new Map(items.map(({ key, draw }) => [key, shown.get(key) ?? draw()]));
    for (const [key, element] of shown) if (!next.has(key)) element.remove();
    const added = [...next.values()].filter((element) => !element.parentNode);
    let place = parent.firstChild;
    for (const element of next.values()) {
      if (element === place) place = place.nextSibling;
      else parent.insertBefore(element, place);
    }
    shown = next;
    return added;
  };
}
