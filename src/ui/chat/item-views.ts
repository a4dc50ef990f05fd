import { css, html, nothing } from 'lit'
import { Check, ChevronRight, CircleAlert, Copy, LoaderCircle, Paperclip, Pencil, RefreshCw, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { formatToolName } from '../../common/tool-labels.ts'
import { formatTokenCount } from '../../common/usage-format.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { ChatItem, NoticeItem, ToolItem, UserItem } from '../../protocol/chat.ts'
import { copyToClipboard } from '../common/copy.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import '../common/markdown.ts'
import { commonMessages } from '../common/common-messages.ts'
import { toastOnError } from '../common/toast.ts'
import { openTerminal } from '../terminal/open.ts'
import { messageDraft } from './draft.ts'
import { chatClient } from './service.ts'
import { chatTranscript } from './transcript.ts'
import { readTurn } from './turns.ts'

const messages = getMessages('chat', 'itemViews')

export interface ItemContext {
  /** A failure notice already offers "Try again" for this item. */
  hasRetryNotice: boolean
  /** The turn's actions that are shown below this item. */
  footer?: 'copy' | 'regenerate'
  startEdit(id: string): void
}

export const itemStyles = css`
  .item > * + * { margin-top: 6px; }
  .user button.edit { align-self: flex-start; margin: -34px 0 4px -30px; }
  /* Not opacity or positioning, which would give every message a paint layer. */
  .item:not(:hover, :focus-within) button.edit .icon { visibility: hidden; }
  .footer.row { gap: 0; margin: -6px 0 -4px -6px; }
  .footer .usage { margin: 0 0 0 6px; }
  .item > bori-markdown + .footer { margin-top: -2px; }
  .user { align-items: flex-end; width: fit-content; max-width: 86%; margin: var(--space-2) 0 0 auto; gap: var(--space-1); }
  .text { padding: 7px 13px; border-radius: 16px 16px 4px; background: var(--accent-soft); white-space: pre-wrap; }
  .user:not(.sent) .text { background: none; outline: 1px dashed var(--line-strong); }
  .files { flex-wrap: wrap; justify-content: flex-end; max-width: 100%; }
  .files img { display: block; max-width: 120px; max-height: 80px; border: 1px solid var(--line); border-radius: var(--radius-small); }
  .files .tag { max-width: 220px; }
  details { border: 1px solid var(--line); border-radius: 10px; background: var(--surface); font-size: 13px; }
  summary { min-height: 32px; padding: 0 10px; border-radius: inherit; cursor: pointer; }
  summary strong { font-weight: 600; white-space: nowrap; }
  summary > span { display: flex; }
  summary code { font-size: 12px; }
  summary .done { color: var(--good); }
  summary .failed { color: var(--bad); }
  summary > .icon { color: var(--muted); }
  details[open] summary > .icon { rotate: 90deg; }
  details pre { max-height: 240px; margin: 0; padding: var(--space-2) 10px; overflow: auto; border-top: 1px solid var(--line); white-space: pre-wrap; }
  .usage { margin-top: -4px; font-size: 11px; }
  .aside { text-align: center; white-space: pre-wrap; }
  .notice > .row { align-items: flex-start; }
  .notice .icon { margin-top: 3px; }
  .notice button { color: var(--ink); }
  .notice .actions { padding-left: 24px; }
`

const retryMessage = (id: string): unknown => toastOnError(chatClient.call('retry', { id }))

const RECOVERY_ACTIONS = {
  install: () => toastOnError(desktopClient.call('openLink', { url: 'https://claude.com/claude-code' })),
  signIn: () => openTerminal(),
  settings: () => desktopClient.call('openPanel', { page: 'settings', argument: 'chat' }),
}

async function withdrawMessage(id: string): Promise<void> {
  const text = await toastOnError(chatClient.call('withdraw', { id }))
  if (text) messageDraft.inserted.emit(text)
}

function renderUserItem(
  { id, text, state, attachments = [] }: UserItem,
  { hasRetryNotice, startEdit }: ItemContext,
): unknown {
  const files = attachments.map(({ name, thumbnail }) =>
    thumbnail
      ? html`<img src=${thumbnail} alt=${name} />`
      : html`<span class="tag">${renderIcon(Paperclip, 12)}<span class="one-line">${name}</span></span>`,
  )
  const retryButton = html`<button class="small" @click=${() => retryMessage(id)}>${commonMessages.tryAgain()}</button>`
  const withdrawButton = html`<button class="small" @click=${() => withdrawMessage(id)}>${messages.withdraw()}</button>`
  const button = state === 'queued' ? withdrawButton : hasRetryNotice ? nothing : retryButton
  const editButton = html`<button class="edit icon-only small" title=${messages.edit()} aria-label=${messages.edit()} @click=${() => startEdit(id)}>${renderIcon(Pencil, 13)}</button>`
  return html`<div class="user column ${state}">
    ${files.length > 0 ? html`<div class="files row">${files}</div>` : nothing}
    ${text ? html`<div class="text">${text}</div>` : nothing}
    ${state === 'sent' ? nothing : html`<div class="row muted small">${messages[state]()} ${button}</div>`}
    ${state === 'sent' ? editButton : nothing}
  </div>`
}

function renderToolItem({ name, summary, input, output, state }: ToolItem): unknown {
  const stateIcon = { running: LoaderCircle, done: Check, failed: X }[state]
  return html`<details>
    <summary class="row">
      <span class="${state} ${state === 'running' ? 'spin muted' : ''}" role="img" aria-label=${messages[state]()}>${renderIcon(stateIcon, 14)}</span>
      <strong>${escapeInvisibleCharacters(formatToolName(name))}</strong>
      <code class="grow one-line muted">${escapeInvisibleCharacters(summary)}</code>
      ${renderIcon(ChevronRight, 14)}
    </summary>
    <pre class="muted" tabindex="0">${input}</pre>
    ${output ? html`<pre tabindex="0">${output}</pre>` : nothing}
  </details>`
}

/** Renders the backtick-quoted segments of `text` as `<code>` elements. */
const renderInlineCode = (text: string): unknown =>
  text.split('`').map((segment, index) => (index % 2 ? html`<code>${segment}</code>` : segment))

function renderNoticeItem({ text, failure, cure: recoveryAction, retry: retryId }: NoticeItem): unknown {
  if (!failure) return html`<p class="aside muted small">${renderInlineCode(text)}</p>`
  return html`<div class="notice bad column" role="alert">
    <div class="row">${renderIcon(CircleAlert)}<p class="grow">${renderInlineCode(text)}</p></div>
    <div class="row actions" ?hidden=${!recoveryAction && !retryId}>
      ${recoveryAction ? html`<button class="small" @click=${RECOVERY_ACTIONS[recoveryAction]}>${messages[recoveryAction]()}</button>` : nothing}
      ${retryId ? html`<button class="small" @click=${() => retryMessage(retryId)}>${commonMessages.tryAgain()}</button>` : nothing}
    </div>
  </div>`
}

function renderFooter(id: string, { footer }: ItemContext, usage: unknown = nothing): unknown {
  if (!footer) return usage
  const getTurn = (): ReturnType<typeof readTurn> => readTurn([...chatTranscript.items.values()], id)
  const regenerateReply = (): unknown => toastOnError(chatClient.call('replace', { id: getTurn().userId ?? '' }))
  return html`<div class="footer row">
    <button class="icon-only small" title=${messages.copyReply()} aria-label=${messages.copyReply()} @click=${() => copyToClipboard(getTurn().replyText)}>${renderIcon(Copy, 13)}</button>
    ${footer === 'regenerate' ? html`<button class="icon-only small" title=${messages.regenerate()} aria-label=${messages.regenerate()} @click=${regenerateReply}>${renderIcon(RefreshCw, 13)}</button>` : nothing}
    ${usage}
  </div>`
}

export function renderChatItem(item: ChatItem, context: ItemContext): unknown {
  switch (item.kind) {
    case 'user':
      return renderUserItem(item, context)
    case 'reply':
      return html`<bori-markdown aria-busy=${item.streaming ?? false} .text=${item.text}></bori-markdown>
        ${item.interrupted ? html`<p class="usage muted">${messages.interrupted()}</p>` : nothing}
        ${renderFooter(item.id, context)}`
    case 'tool':
      return renderToolItem(item)
    case 'notice':
      return renderNoticeItem(item)
    case 'usage': {
      const [input = '', output = ''] = [item.inputTokens, item.outputTokens].map(formatTokenCount)
      const cost = `$${item.costUsd.toFixed(item.costUsd < 1 ? 3 : 2)}`
      const usage = messages.usage({ input, output, cost, seconds: (item.milliseconds / 1000).toFixed(1) })
      return renderFooter(item.id, context, html`<p class="usage muted">${usage}</p>`)
    }
  }
}
