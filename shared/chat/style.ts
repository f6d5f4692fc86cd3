// The colours follow the page's `color-scheme`, so a page without a dark look keeps a light chat.
export const STYLE = `
:host {
  --accent: var(--surehand-accent, light-dark(#2456d6, #8fb0ff));
  --on-accent: var(--surehand-on-accent, light-dark(#fff, #0d1530));
  --background: var(--surehand-background, light-dark(#fff, #16181d));
  --surface: var(--surehand-surface, light-dark(#f1f3f6, #262a32));
  --muted: var(--surehand-muted, light-dark(#596170, #a3abba));
  --border: var(--surehand-border, light-dark(#d5d9e0, #3a404b));
  --done: var(--surehand-done, light-dark(#17733d, #62d392));
  --pending: var(--surehand-pending, light-dark(#8a5a00, #f0bd5a));
  --failed: var(--surehand-failed, light-dark(#b42424, #ff9494));
  --radius: var(--surehand-radius, 12px);
  position: relative; display: flex; flex-direction: column; box-sizing: border-box;
  height: 34rem; max-height: 100dvh; overflow: hidden;
  border: 1px solid var(--border); border-radius: var(--radius);
  background: var(--background); color: var(--surehand-text, light-dark(#191c22, #e9ebf0));
  font: var(--surehand-font, 1rem/1.45 system-ui, sans-serif); text-align: start;
}
:host([hidden]), [hidden], .list:empty, .attachments:empty { display: none !important; }
* { box-sizing: border-box; }
p { margin: 0; }
small { display: block; color: var(--muted); font-size: .82em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.log, .list { display: flex; flex-direction: column; gap: .65em; }
.log { position: relative; flex: 1; padding: 1em; overflow-y: auto; overflow-wrap: anywhere; outline-offset: -2px; }
.list:has(.welcome) { margin: auto; }
.text, .summary { white-space: pre-wrap; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.welcome { display: grid; gap: 1em; text-align: center; }
.welcome slot { display: block; font-size: 1.2em; }
.welcome .actions { justify-content: center; }
.message { align-self: start; max-width: min(85%, 40em); padding: .55em .85em; border: 1px solid transparent; border-radius: var(--radius); background: var(--surface); }
.message .text, .receipt .text { display: block; }
.markdown { white-space: normal; }
.markdown :is(p, ul, ol, pre, blockquote, table, hr), .text + .text { margin: .5em 0 0; }
.markdown :first-child { margin-top: 0; }
.markdown :is(ul, ol) { padding-inline-start: 1.4em; }
.markdown [role=heading] { font-weight: 700; }
.markdown a { color: var(--accent); }
blockquote { padding-inline-start: .7em; border-inline-start: 3px solid var(--border); }
pre, table { display: block; overflow-x: auto; overflow-wrap: normal; border-collapse: collapse; }
code { font-size: .9em; }
th, td { padding: .2em .5em; border: 1px solid var(--border); text-align: start; }
.unsent { display: grid; justify-items: end; gap: .3em; }
.unsent .user { border: 1px dashed var(--failed); background: none; color: inherit; }
.unsent .actions { align-items: center; color: var(--failed); font-size: .88em; }
.user { align-self: end; background: var(--accent); color: var(--on-accent); border-end-end-radius: 3px; }
.model, .staff { border-end-start-radius: 3px; }
.staff { border-color: var(--accent); }
.speaker { color: var(--accent); font-size: .82em; font-weight: 600; }
.event, .notice { align-self: center; max-width: 90%; background: none; color: var(--muted); font-size: .88em; text-align: center; }
.receipt, .failure, .waiting { display: flex; align-items: center; gap: .7em; padding: .6em .8em; border-radius: calc(var(--radius) / 2); }
.receipt, .failure { border: 1px solid var(--tone); background: color-mix(in srgb, var(--tone) 7%, transparent); }
.receipt { --tone: var(--pending); border-inline-start-width: 4px; }
.done { --tone: var(--done); }
.not_done, .receipt.ended { --tone: var(--muted); }
.failure, .partly_done { --tone: var(--failed); }
.receipt strong, .confirmation strong { display: block; color: var(--tone); font-size: .75em; letter-spacing: .04em; text-transform: uppercase; }
.mark { flex: none; width: 1.6em; border-radius: 50%; background: var(--tone); color: var(--background); font-weight: 700; line-height: 1.6; text-align: center; }
.waiting { border: 1px dashed var(--muted); font-size: .92em; }
.waiting, .failure { flex-wrap: wrap; }
.waiting p, .failure p { flex: 1 1 10em; }
.confirmation { --tone: var(--accent); display: grid; gap: .6em; padding: .9em 1em; border: 2px solid var(--accent); border-radius: var(--radius); }
.summary { font-weight: 600; }
.actions { display: flex; flex-wrap: wrap; gap: .5em; }
.confirmation .button { flex: 1; max-width: 12em; }
.display { align-self: start; max-width: 100%; }
.button, .link { display: inline-block; min-height: 44px; padding: .55em 1em; border: 1px solid var(--border); border-radius: calc(var(--radius) * .75); background: none; color: inherit; font: inherit; cursor: pointer; }
.button:hover, .link:hover { border-color: var(--accent); }
.link { border-color: var(--accent); color: var(--accent); font-weight: 600; text-decoration: none; }
.link::after { content: ' ↗' / ''; }
.approve, .send { border-color: var(--accent); background: var(--accent); color: var(--on-accent); font-weight: 600; }
.button[aria-disabled=true] { opacity: .5; cursor: default; }
.older { align-self: center; font-size: .88em; }
.progress { color: var(--muted); font-size: .88em; }
.progress::before { content: ''; display: inline-block; width: .6em; height: .6em; margin-inline-end: .5em; border-radius: 50%; background: var(--accent); }
@media (prefers-reduced-motion: no-preference) { .progress::before { animation: pulse .7s infinite alternate; } }
@keyframes pulse { to { opacity: .2; } }
.composer { display: flex; flex-wrap: wrap; align-items: end; gap: .5em; padding: .7em; border-top: 1px solid var(--border); }
.attach, .remove { flex: none; width: 44px; padding: 0; }
.attach { font-size: 1.4em; line-height: 1; }
.attachments { display: flex; flex: 1 0 100%; flex-wrap: wrap; gap: .4em; min-width: 0; max-height: 9.5em; overflow-y: auto; font-size: .88em; }
.attachment { display: flex; align-items: center; max-width: min(100%, 16em); padding-inline-start: .7em; border-radius: calc(var(--radius) * .75); background: var(--surface); }
.attachment .name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.remove { border-color: transparent; outline-offset: -2px; }
.refusal { order: -1; width: 100%; color: var(--failed); overflow-wrap: anywhere; }
.file, .file:hover { display: block; min-height: 44px; margin-block: .25em; padding: .55em .8em; border: 1px solid; border-radius: calc(var(--radius) * .75); outline-color: currentColor; text-align: start; }
.button.file::after { content: '↓' / ''; }
.input { flex: 1; min-width: 0; min-height: 44px; max-height: 8em; padding: .55em .8em; border: 1px solid var(--border); border-radius: calc(var(--radius) * .75); background: none; color: inherit; font: inherit; resize: none; field-sizing: content; outline-offset: -1px; }
.input::placeholder { color: var(--muted); }
@media (pointer: coarse) { .input { font-size: max(1em, 16px); } }
`;
