import { STYLE as CHAT_STYLE } from '../chat/style.js';

export const STYLE = `${CHAT_STYLE}
:host { container-type: inline-size; height: 44rem; overflow-wrap: anywhere; }
h2 { margin: 0; color: var(--tone); font-size: 1em; }
h2:focus-visible, .outcome:focus-visible, .rows:focus-visible { outline: none; }
.button { overflow-wrap: normal; }
.button:disabled { opacity: .5; cursor: default; }
.tabs { display: flex; gap: .5em; padding: .4em .7em; border-bottom: 1px solid var(--border); }
.tab { border-color: transparent; }
.tab[aria-pressed=true] { background: var(--surface); font-weight: 600; }
.inbox { display: grid; flex: 1; grid-template-columns: minmax(0, 19em) minmax(0, 1fr); min-height: 0; }
.items, .pane, .audit { position: relative; display: flex; flex-direction: column; gap: .65em; padding: .8em; overflow-y: auto; }
:is(.items, .pane, .audit) > * { flex: none; }
.pane { border-inline-start: 1px solid var(--border); }
.pane > .notice { margin: auto; }
.rows { display: flex; flex-direction: column; gap: .5em; }
.item { display: block; text-align: start; }
.item > * { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.item[aria-current=true] { border-color: var(--accent); background: var(--surface); }
.item.failed strong, .reason { color: var(--failed); }
.facts, .record { --tone: var(--accent); display: grid; grid-template-columns: minmax(0, 1fr); gap: .35em; padding: .7em .9em; border: 1px solid var(--border); border-radius: var(--radius); }
.facts { border-color: var(--tone); }
.facts.failed { --tone: var(--failed); }
.earlier { --tone: var(--pending); font-size: .92em; }
.answer, .decision, summary { color: var(--muted); font-size: .88em; }
.answer .text { display: block; }
.decision.refused { color: var(--failed); }
.badge { padding: 0 .6em; border: 1px solid; border-radius: 1em; color: var(--pending); font-size: .82em; white-space: nowrap; }
.badge.done { color: var(--done); }
.badge:is(.failed, .undo_failed, .partly_done, .not_done) { color: var(--failed); }
.badge.undone { color: var(--muted); }
.steps { margin: 0; padding-inline-start: 1.4em; }
.key { user-select: all; }
.json { margin: 0; font-size: .82em; white-space: pre-wrap; overflow-wrap: anywhere; }
summary { padding-block: .3em; cursor: pointer; }
.controls { display: grid; gap: .5em; }
.controls:empty { display: none; }
.controls .actions { align-items: end; }
.field { display: grid; flex: 1 1 10em; gap: .15em; min-width: 0; }
.field .input { width: 100%; }
input.input { field-sizing: fixed; }
.pane > .log { flex: 1 0 14em; min-height: 0; padding: .7em; border: 1px solid var(--border); border-radius: var(--radius); }
.message.user { align-self: start; border-radius: var(--radius); background: var(--surface); color: inherit; }
.message:is(.model, .staff) { align-self: end; border-radius: var(--radius); background: none; }
.message.model { border-color: var(--border); }
.speaker { display: block; }
.speaker time { color: var(--muted); font-weight: 400; }
.audit { flex: 1; }
.audit > * { width: min(100%, 56em); }
.filters { display: flex; flex-wrap: wrap; align-items: end; gap: .5em; }
.filters .field { flex-basis: 9em; }
.back { display: none; }
@container (width < 44em) {
  .inbox { grid-template-columns: minmax(0, 1fr); }
  .has-item .items, .inbox:not(.has-item) .pane { display: none; }
  .pane { border: 0; }
  .back { display: block; align-self: start; }
}
`;
