import { foldText } from '../../cards/fold-text.js';
import { writeMask } from '../../cards/mask-cards.js';
import { replaceKnown } from '../../cards/replace-in-data.js';
import { replaceSealed, writeSealed, type SealedNumber } from '../../cards/sealed-numbers.js';
import { createWrapper, type Wrapper } from './seal.js';

// In letters only, so that nothing takes a part of it for a figure. They stand for the hex digits.
const LETTERS = 'abcdefghijklmnop';
const JSON_NUMBER = '#';

/**
 * The numbers of one session, or of what a user has remembered, that could be cards. The model, the logs and the store have each as a
 * placeholder that is its own ciphertext, so it lasts as long as whatever mentions it.
 */
export class Numbers {
  readonly #home: string;
  #wrapper: Wrapper | undefined;

  constructor(home: string) {
    this.#home = home;
  }

  seal(written: string | number): string {
    const text = typeof written === 'number' ? JSON_NUMBER + written : written;
    const hex = this.#wrap.wrap(text).toString('hex');
    const letters = [...hex].map((digit) => LETTERS[parseInt(digit, 16)]).join('');
    return writeSealed(readDigits(written).slice(-4), letters);
  }

  /** For code. What does not open stays as it is, and no parameter takes that. */
  open<Data>(data: Data): Data {
    return replaceSealed(data, (sealed) => this.#open(sealed) ?? sealed.placeholder);
  }

  /** Seals them for another home. */
  move<Data>(data: Data, to: Numbers): Data {
    return replaceSealed(data, (sealed) => {
      const value = this.#open(sealed);
      return value === undefined ? sealed.placeholder : to.seal(value);
    });
  }

  /** For the page. Its `calls` stay as the model saw them. */
  show<Data extends object>(data: Data): Data {
    const { calls, ...rest } = data as { calls?: unknown };
    const shown = replaceSealed(rest, (sealed) => this.#open(sealed) ?? writeMask(sealed.lastFour));
    return shown === rest ? data : { ...data, ...shown };
  }

  showText(text: string): string {
    return String(this.show({ text }).text);
  }

  /** Each placeholder in the data, with its digits if it opens. */
  list(data: unknown): Map<string, string | undefined> {
    const found = new Map<string, string | undefined>();
    replaceSealed(data, (sealed) => {
      const value = this.#open(sealed);
      found.set(sealed.placeholder, value === undefined ? undefined : readDigits(value));
      return sealed.placeholder;
    });
    return found;
  }

  /** Seals what was opened for a tool, wherever and however its answer has it. */
  sealAgain<Data>(data: Data, opened: Iterable<string | undefined>): Data {
    const known = new Set(opened);
    return known.size > 0 ? replaceKnown(data, known, (written) => this.seal(written)) : data;
  }

  get #wrap(): Wrapper {
    return (this.#wrapper ??= createWrapper(['number', this.#home]));
  }

  #open({ ciphertext }: SealedNumber): string | number | undefined {
    const hex = [...ciphertext].map((letter) => LETTERS.indexOf(letter).toString(16)).join('');
    const text = this.#wrap.unwrap(Buffer.from(hex, 'hex'));
    return text?.startsWith(JSON_NUMBER) ? Number(text.slice(1)) : text;
  }
}

function readDigits(written: string | number): string {
  return foldText(String(written)).plain.replace(/\D/g, '');
}
