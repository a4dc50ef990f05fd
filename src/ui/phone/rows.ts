import { css, html, nothing } from 'lit'
import { ChevronRight, Copy, TriangleAlert } from 'lucide'
import { lineDescriptions } from '../../common/line-labels.ts'
import { getUiLocale } from '../../common/localization.ts'
import { formatAdvertiser, formatPhoneNumber, isOptOut, isPending } from '../../common/phone-format.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { AdGroup, LedgerEntry, LinkOnlyAd, TargetView } from '../../protocol/phone.ts'
import { commonMessages } from '../common/common-messages.ts'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { renderOutcomeTag, renderTranscript } from './call-views.ts'
import { listMessages, messages, statusMessages } from './page-messages.ts'

type AdRow = Omit<AdGroup, 'fingerprints' | 'receivedAt'>

export const rowStyles = css`
  li.card { display: flex; flex-direction: column; gap: 3px; padding: 10px var(--space-3); }
  li.card h3 { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  li.card h3 .muted { font-weight: 400; }
  .excerpt { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
  .metadata { flex-wrap: wrap; gap: 0 var(--space-2); }
  .actions { flex-wrap: wrap; justify-content: flex-end; gap: 2px; margin: 2px -6px -4px 0; }
  .flag { color: var(--bad); }
  .link { padding: 1px 1px 1px var(--space-2); border-radius: var(--radius-small); background: var(--sunken); }
  summary { cursor: pointer; list-style: none; }
  details[open] summary > .icon { rotate: 90deg; }
  details > .column { padding-top: var(--space-2); }
`

export function formatLocalDate(time: string, includesTime = false): string {
  return new Date(time).toLocaleString(getUiLocale(), {
    dateStyle: 'medium',
    timeStyle: includesTime ? 'short' : undefined,
  })
}

function renderSenderName({ advertiser, sender }: AdRow): unknown {
  const address = advertiser && sender !== advertiser ? formatPhoneNumber(sender) : ''
  return html`<h3 class="grow"><bdi>${advertiser || formatPhoneNumber(sender) || messages.unknownSender()}</bdi> <span class="muted small digits">${address}</span></h3>`
}

const renderExcerpt = (ad: AdRow): unknown => html`<p class="excerpt muted small" title=${ad.text}>${ad.text}</p>`
const renderAdCount = ({ count, lastSeen }: AdRow): unknown =>
  html`<span class="muted small">${messages.adCountAndDate({ count, date: formatLocalDate(lastSeen) })}</span>`

export interface TargetActions {
  call(): void
  undo(): void
  toggleReport(): void
}

function renderTargetActions(target: TargetView, actions: TargetActions, isReportOpen: boolean): unknown {
  const name = formatAdvertiser(target) || formatPhoneNumber(target.number)
  const { optOutStatus, hasEvidence } = target
  const hasOptOut = isOptOut(optOutStatus?.outcome)
  if (!hasOptOut) return nothing
  const ownNumber = optOutStatus?.ownNumber && formatPhoneNumber(optOutStatus.ownNumber)
  return html`<div class="row actions">
    <span class="grow muted small digits">${ownNumber ? statusMessages.ownNumber({ ownNumber }) : nothing}</span>
    ${hasEvidence ? html`<button class="quiet small" aria-expanded=${isReportOpen} aria-label=${listMessages.reportOne({ name })} @click=${actions.toggleReport}>${listMessages.report()}</button>` : nothing}
    ${isPending(target) ? nothing : html`<button class="quiet small" aria-label=${listMessages.callAgainOne({ name })} @click=${actions.call}>${listMessages.callAgain()}</button>`}
    <button class="quiet small" title=${listMessages.undoHint()} aria-label=${listMessages.undoOne({ name })} @click=${actions.undo}>${listMessages.undo()}</button>
  </div>`
}

/** `report` is the target's open spam report, if any. */
export function renderTargetRow(target: TargetView, actions: TargetActions, report: unknown): unknown {
  const { number, code, active, optOutStatus, otherOwnNumber } = target
  const isStillSending = optOutStatus?.stillSending
  const tag = isStillSending
    ? html`<span class="tag bad">${renderIcon(TriangleAlert, 12)}${messages.stillSending()}</span>`
    : optOutStatus
      ? renderOutcomeTag(optOutStatus.outcome)
      : active || html`<span class="tag">${messages.inactive()}</span>`
  const button = html`<button class="small" aria-label=${messages.stopOne({ name: formatAdvertiser(target) || formatPhoneNumber(number) })} @click=${actions.call}>${messages.stop()}</button>`
  return html`<li class="card">
    <div class="row">${renderSenderName(target)} ${tag === true ? nothing : tag} ${isPending(target) ? button : nothing}</div>
    ${renderExcerpt(target)}
    <p class="row metadata small digits"><span class="grow">${formatPhoneNumber(number)}${code ? ` · ${messages.code({ code })}` : ''}</span>${renderAdCount(target)}</p>
    ${isStillSending ? html`<p class="flag small">${messages.stillSendingSince({ date: formatLocalDate(optOutStatus.time) })}</p>` : nothing}
    ${otherOwnNumber ? html`<p class="flag small digits">${statusMessages.otherOwnNumber({ ownNumber: formatPhoneNumber(otherOwnNumber) })}</p>` : nothing}
    ${renderTargetActions(target, actions, report !== undefined)} ${report}
  </li>`
}

/** Renders `ad.link` as text, never as an anchor. */
export function renderLinkRow(ad: LinkOnlyAd): unknown {
  return html`<li class="card">
    <div class="row">${renderSenderName(ad)} ${renderAdCount(ad)}</div>
    ${renderExcerpt(ad)}
    <div class="row link">
      <code class="grow">${escapeInvisibleCharacters(ad.link)}</code>
      <button class="icon-only small" aria-label=${commonMessages.copy()} title=${commonMessages.copy()} @click=${() => copyToClipboard(ad.link)}>${renderIcon(Copy, 14)}</button>
    </div>
  </li>`
}

export function renderUnclearRow(ad: AdRow): unknown {
  return html`<li class="card"><div class="row">${renderSenderName(ad)} ${renderAdCount(ad)}</div>${renderExcerpt(ad)}</li>`
}

export function renderCallRow(
  call: LedgerEntry,
  isInProgress: boolean,
  actions: { call(): void; toggleUndone(): void },
): unknown {
  const { number, advertiser, time, outcome, detail, line, transcript, ownNumber, isOwnNumberAssumed, undoneAt } = call
  const outcomeTag = undoneAt ? html`<span class="tag">${statusMessages.undone()}</span>` : renderOutcomeTag(outcome)
  return html`<li class="card"><details>
    <summary class="row">
      ${renderIcon(ChevronRight, 14)}
      <span class="grow">
        <strong class="digits">${formatPhoneNumber(number)}</strong> <bdi class="muted">${advertiser}</bdi><br />
        <span class="muted small">${formatLocalDate(time, true)}</span>
      </span>
      ${isInProgress ? html`<span class="tag info">${messages.inProgress()}</span>` : outcomeTag}
    </summary>
    <div class="column">
      ${renderTranscript(transcript)}
      <p class="small" ?hidden=${isInProgress}>${detail}</p>
      <p class="muted small">${messages.line({ line: lineDescriptions[line]() })}</p>
      ${ownNumber ? html`<p class="muted small digits">${statusMessages[isOwnNumberAssumed ? 'assumedOwnNumber' : 'ownNumber']({ ownNumber: formatPhoneNumber(ownNumber) })}</p>` : nothing}
      <div class="row actions" ?hidden=${isInProgress}>
        <button class="quiet small" @click=${actions.call}>${listMessages.callAgain()}</button>
        <button class="quiet small" ?hidden=${!isOptOut(outcome)} title=${undoneAt ? nothing : listMessages.undoHint()} @click=${actions.toggleUndone}>${undoneAt ? listMessages.restore() : listMessages.undo()}</button>
      </div>
    </div>
  </details></li>`
}
