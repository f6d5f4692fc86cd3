import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { plainText } from './plain-text.js';

/** Reads typed or piped lines, and prints above the prompt so that typing is not disturbed. */
export class Terminal {
  readonly isInteractive = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  #reader?: Interface;
  #lines?: AsyncIterator<string>;
  #isPrompting = false;

  open(): void {
    const output = this.isInteractive ? process.stdout : undefined;
    this.#reader = createInterface({ input: process.stdin, output, crlfDelay: Infinity });
    this.#lines = this.#reader[Symbol.asyncIterator]();
    // In raw mode Ctrl-C arrives as a key.
    this.#reader.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    this.#reader.on('error', () => this.close());
    this.#reader.on('close', () => {
      if (this.#isPrompting) process.stdout.write('\n');
      this.#isPrompting = false;
      this.#reader = undefined;
    });
  }

  /** Gives the next line, or nothing at the end of input. Piped lines are not echoed. */
  async ask(prompt: string): Promise<string | undefined> {
    if (this.isInteractive && this.#reader) {
      this.#isPrompting = true;
      this.#reader.setPrompt(prompt);
      this.#reader.prompt(true);
    }
    const next = await this.#lines?.next();
    this.#isPrompting = false;
    return !next || next.done ? undefined : next.value.trim();
  }

  print(text: string): void {
    if (this.#isPrompting) {
      cursorTo(process.stdout, 0);
      clearLine(process.stdout, 0);
    }
    process.stdout.write(`${plainText(text)}\n`);
    if (this.#isPrompting) this.#reader?.prompt(true);
  }

  close(): void {
    this.#reader?.close();
  }
}
