import { css } from 'lit'

/** The shared styles of every element's shadow root. */
export const baseStyles = css`
  * { box-sizing: border-box; scrollbar-width: thin; scrollbar-color: var(--line-strong) transparent; }
  :host { display: block; }
  [hidden] { display: none !important; }
  h1, h2, h3, p { margin: 0; }
  h1, h2 { font-size: var(--text-large); font-weight: 650; }
  h3 { font-size: var(--text); font-weight: 650; }
  a { color: var(--accent-ink); }
  code, pre, kbd { font: 12.5px / 1.55 var(--mono); }
  :focus-visible { outline: 2px solid var(--accent-ink); outline-offset: 1px; }
  :is(input:not([type='checkbox'], [type='radio'], [type='range']), select, textarea):where(:focus-visible) { outline-offset: -1px; }
  .icon { flex: none; }

  button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px; flex: none;
    min-height: 32px; padding: 0 var(--space-3);
    border: 1px solid var(--line-strong); border-radius: var(--radius-small);
    background: var(--surface); color: inherit; font: inherit; font-weight: 550; cursor: pointer; white-space: nowrap;
  }
  button:hover:enabled { background: linear-gradient(var(--hover) 0 0), var(--surface); }
  button:disabled { opacity: 0.5; cursor: default; }
  button.primary { border-color: transparent; background: var(--accent); color: var(--on-accent); }
  button.primary:hover:enabled { background: var(--accent-hover); }
  button.danger { color: var(--bad); }
  button.quiet, button.icon-only { border-color: transparent; background: none; color: var(--muted); }
  button.quiet:hover:enabled, button.icon-only:hover:enabled { background: var(--hover); color: var(--ink); }
  button.icon-only { width: 32px; padding: 0; }
  button.small { min-height: 26px; padding: 0 var(--space-2); font-size: var(--text-small); }
  button.icon-only.small { width: 26px; padding: 0; }

  input, select, textarea {
    min-width: 0; min-height: 32px; padding: 4px 10px;
    border: 1px solid var(--line-strong); border-radius: var(--radius-small);
    background: var(--surface); color: inherit; font: inherit; accent-color: var(--accent-ink);
  }
  input:is([type='checkbox'], [type='radio']) { flex: none; width: 16px; height: 16px; min-height: 0; margin: 0; }
  select {
    padding-right: var(--select-arrow-width, 26px) !important; appearance: none; cursor: pointer; text-overflow: ellipsis;
    background: var(--surface) url('data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M1.5 3.5 5 7l3.5-3.5" fill="none" stroke="%23948370" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>')
      right calc(var(--select-arrow-width, 26px) / 2 - 4px) center / 10px no-repeat;
  }
  select:hover:enabled, input:hover:enabled { border-color: var(--muted); }
  option { background: var(--surface); color: var(--ink); }
  input[type='range'] { padding: 0; border: 0; background: none; appearance: none; cursor: pointer; }
  input[type='range']::-webkit-slider-runnable-track { height: 6px; border-radius: 3px; background: var(--line-strong); }
  input[type='range']::-webkit-slider-thumb { width: 20px; height: 20px; margin-top: -7px; border: 2px solid var(--surface); border-radius: 50%; background: var(--accent); box-shadow: 0 0 0 1px var(--accent-ink); appearance: none; }
  input::-webkit-inner-spin-button { display: none; }
  ::placeholder { color: var(--muted); }
  progress { width: 100%; height: 6px; appearance: none; }
  progress::-webkit-progress-bar { border-radius: 3px; background: var(--line); }
  progress::-webkit-progress-value { border-radius: 3px; background: var(--accent); }

  .row { display: flex; align-items: center; gap: var(--space-2); }
  .column { display: flex; flex-direction: column; gap: var(--space-2); }
  .grow { flex: 1; min-width: 0; }
  .muted { color: var(--muted); }
  .small { font-size: var(--text-small); }
  .one-line { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .visually-hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

  .card { padding: var(--space-3); border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
  .tag {
    display: inline-flex; align-items: center; gap: 4px; flex: none; padding: 1px var(--space-2); border-radius: 99px;
    background: var(--sunken); color: var(--muted); font-size: var(--text-small); font-weight: 600; white-space: nowrap;
  }
  .notice { padding: var(--space-2) var(--space-3); border-radius: var(--radius-small); background: var(--sunken); }
  :is(.tag, .notice).good { background: var(--good-soft); color: var(--good); }
  :is(.tag, .notice).bad { background: var(--bad-soft); color: var(--bad); }
  :is(.tag, .notice).info { background: var(--info-soft); color: var(--info); }
  :is(.tag, .notice).attention { background: var(--accent-soft); color: var(--accent-ink); }
  .empty {
    display: flex; flex-direction: column; align-items: center; gap: var(--space-2);
    margin: auto; padding: var(--space-5); max-width: 360px; text-align: center; color: var(--muted);
  }
  .empty :is(h2, h3) { color: var(--ink); }

  /* Few steps, since frames are rendered on the CPU. The delay skips the animation for very short waits. */
  .spin .icon { animation: spin 1.2s steps(8) 0.15s infinite; }
  @keyframes spin { to { rotate: 1turn; } }
  @media (prefers-reduced-motion: reduce) { *, ::before, ::after { animation: none !important; transition: none !important; } }
`

/** Styles for a panel page: a scrollable column. */
export const pageStyles = css`
  :host { display: flex; flex-direction: column; gap: var(--space-3); box-sizing: border-box; height: 100%; padding: var(--space-4) max(var(--space-4), (100% - var(--reading-width)) / 2); overflow-y: auto; scrollbar-width: thin; }
  :host > * { flex-shrink: 0; }
`

/** Styles for a bubble or card next to the pet. Only `.bubble` elements receive pointer events in that window. */
export const bubbleStyles = css`
  :host { display: contents; }
  .bubble {
    flex: none; margin: var(--card-margin, 0); padding: var(--space-3) 14px; border: 1px solid var(--line-strong); border-radius: var(--radius-large);
    background: var(--surface); box-shadow: var(--shadow); pointer-events: auto;
  }
`

/** Adds a tail that points from the bubble to the pet. */
export const bubbleTailStyles = css`
  .bubble { position: relative; }
  .bubble::after {
    content: ''; position: absolute; top: var(--tail-top); left: calc(var(--tail) - 7px); width: 12px; height: 12px;
    border: inherit; border-top-color: transparent; border-left-color: transparent; border-radius: 0 0 3px;
    background: inherit; rotate: var(--tail-turn);
  }
`
