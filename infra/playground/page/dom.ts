type Child = Node | string | false | undefined;

/** Strings become text nodes: nothing on this page is ever parsed as HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function find<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function button(label: string, onClick: () => unknown, className = ''): HTMLButtonElement {
  const element = make('button', className, label);
  element.type = 'button';
  element.addEventListener('click', () => void onClick());
  return element;
}

export function onSubmit(id: string, handle: () => unknown): void {
  find(id).addEventListener('submit', (event) => {
    event.preventDefault();
    void handle();
  });
}

export function showJson(value: unknown): HTMLElement {
  return make('pre', '', JSON.stringify(value, null, 2));
}

export function showNote(text: string): HTMLElement {
  return make('p', 'muted', text);
}

export function showError(error: unknown, retry?: () => unknown): HTMLElement {
  const card = make(
    'div',
    'card failed',
    make('p', '', (error as Error).message),
    retry && make('div', 'row', button('Try again', retry)),
  );
  card.role = 'alert';
  return card;
}
