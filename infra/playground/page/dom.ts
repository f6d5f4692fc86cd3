import { make } from '../../../shared/chat/dom.js';

export { make };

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
