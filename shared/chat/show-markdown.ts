import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { findDirection, make, makeText } from './dom.js';
import { makeLink } from './show-parts.js';

type Content = (Node | string)[];

// The lexer leaves named entities to a browser's parser, which is never used here.
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: '\u00a0' };

// A browser takes minutes to lay out thousands of levels.
const DEEPEST = 32;

/** Builds a model's words from Markdown's tokens. HTML stays text, and an image is never loaded. */
export function showMarkdown(text: string, isLive: (url: string) => boolean): HTMLElement {
  let depth = 0;

  function drawAll(tokens: Token[] = []): Content {
    if (++depth > DEEPEST) throw new RangeError('The text is nested too deeply.');
    const content = (tokens as MarkedToken[]).flatMap(draw);
    depth--;
    return content;
  }

  function draw(token: MarkedToken): Content | Content[number] {
    switch (token.type) {
      case 'paragraph':
        return block('p', token, drawAll(token.tokens));
      case 'heading':
        // The page has an outline of its own, which a reply must not lead.
        return Object.assign(block('p', token, drawAll(token.tokens)), {
          role: 'heading',
          ariaLevel: '3',
        });
      case 'blockquote':
        return block('blockquote', token, drawAll(token.tokens));
      case 'list': {
        const items = token.items.map((item) => make('li', '', ...drawAll(item.tokens), '\n'));
        const list = block(token.ordered ? 'ol' : 'ul', token, items);
        if (token.ordered) list.setAttribute('start', `${token.start}`);
        return list;
      }
      case 'table': {
        const rows = [token.header, ...token.rows].map((row) =>
          make('tr', '', ...row.map(drawCell)),
        );
        return block('table', token, rows);
      }
      case 'code':
        return block('pre', token, [make('code', '', token.text)]);
      case 'codespan':
        return make('code', '', token.text);
      case 'strong':
      case 'em':
        return make(token.type, '', ...drawAll(token.tokens));
      case 'del':
        // One tilde means "about" more often than it strikes out.
        return token.raw.startsWith('~~')
          ? make('del', '', ...drawAll(token.tokens))
          : ['~', ...drawAll(token.tokens), '~'];
      case 'br':
      case 'hr':
        return [make(token.type, ''), '\n'];
      case 'link': {
        const label = drawAll(token.tokens);
        if (isLive(token.href)) return makeLink('', token.href, ...label);
        return token.raw.startsWith('[') && token.text !== token.href
          ? [...label, ` (${token.href})`]
          : label;
      }
      case 'image':
      case 'escape':
        return token.text;
      case 'text':
        return token.tokens ? drawAll(token.tokens) : decode(token.text);
      case 'space':
        return '\n';
      default:
        return token.raw;
    }
  }

  function drawCell({ header, align, tokens }: Tokens.TableCell): HTMLElement {
    const cell = make(header ? 'th' : 'td', '', ...drawAll(tokens), ' ');
    if (align) cell.style.textAlign = align;
    return cell;
  }

  try {
    const tokens = Lexer.lex(text, { gfm: true, breaks: true });
    return Object.assign(make('div', 'text markdown', ...drawAll(tokens)), {
      dir: findDirection(text),
    });
  } catch {
    // It is nested too deeply, for this code or for the lexer's stack.
    return makeText('span', 'text', text);
  }
}

/** The line break keeps blocks apart where only their text is read out. */
function block(tag: keyof HTMLElementTagNameMap, { raw }: Token, content: Content): HTMLElement {
  return Object.assign(make(tag, '', ...content, '\n'), { dir: findDirection(raw) });
}

function decode(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|nbsp);/g, (whole, name: string) => ENTITIES[name] ?? whole);
}
