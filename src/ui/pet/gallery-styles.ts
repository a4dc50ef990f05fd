import { css } from 'lit'

export const galleryStyles = css`
  .preview { padding: 0; overflow: hidden; }
  .hero { gap: var(--space-3); padding: var(--space-2) var(--space-3) var(--space-3); background: var(--accent-soft); }
  .hero .column { align-items: flex-start; gap: var(--space-1); }
  .hero .row { flex-wrap: wrap; min-height: 32px; margin-top: var(--space-1); }
  .hero h2 { max-width: 100%; }
  .animations { display: flex; flex-wrap: wrap; gap: 2px 0; padding: var(--space-2) 6px; border-bottom: 1px solid var(--line); }
  .animations button { padding: 0 7px; border-radius: 99px; font-weight: 500; }
  .animations button[aria-pressed='true'] { background: var(--accent-soft); color: var(--accent-ink); }
  .preview .field { padding-inline: var(--space-3); }

  .grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(100px, 1fr)); gap: var(--space-2); }
  .grid button { position: relative; flex-direction: column; gap: 0; min-width: 0; padding: 0 var(--space-2) var(--space-2); border-color: var(--line); border-radius: var(--radius); }
  .grid button[aria-pressed='true'] { border-color: var(--accent-ink); box-shadow: inset 0 0 0 1px var(--accent-ink); }
  .grid .one-line { max-width: 100%; margin-top: var(--space-1); }
  .grid .small { font-weight: 400; }
  .grid .selected { position: absolute; top: 6px; right: 6px; color: var(--good); line-height: 0; }

  .drop { align-items: center; gap: var(--space-1); padding: var(--space-3); border: 1px dashed var(--line-strong); border-radius: var(--radius); text-align: center; }
  .drop .row { margin-top: var(--space-1); }
  :host([dragging]) .drop { border-color: var(--accent-ink); background: var(--accent-soft); }
  .notice { align-items: flex-start; }
  .notice > .icon { margin-top: 3px; }
`
