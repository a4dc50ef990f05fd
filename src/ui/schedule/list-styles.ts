import { css } from 'lit'

/** Styles for a titled card of rows, each with an icon on the left and action buttons on the right. */
export const listStyles = css`
  section > h2 { margin: 0 var(--space-1) 6px; color: var(--muted); font-size: 13px; }
  ul.card { margin: 0; padding: 0; list-style: none; }
  li + li { border-top: 1px solid var(--line); }
  .item { display: flex; align-items: flex-start; gap: 10px; padding: 10px var(--space-2) 10px var(--space-3); }
  .sign { display: grid; place-content: center; flex: none; width: 30px; height: 30px; border-radius: 10px; background: var(--sunken); color: var(--muted); }
  .sign.lit { background: var(--accent-soft); color: var(--accent-ink); }
  .actions { flex: none; gap: 0; }
`
