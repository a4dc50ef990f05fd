import { css, html, nothing } from 'lit'
import { speakerLabels } from '../../common/line-labels.ts'
import { getMessages } from '../../common/localization.ts'
import { isOptOut, outcomeLabels } from '../../common/phone-format.ts'
import type { CallJob, CallTranscript } from '../../protocol/phone.ts'
import { qrCodeStyles, renderQrImage } from '../common/qr-code.ts'

const messages = getMessages('phone', 'callViews')

export const callStyles = css`
  ol, ul { margin: 0; padding: 0; list-style: none; }
  .digits { font-variant-numeric: tabular-nums; }
  .transcript { display: flex; flex-direction: column; gap: 5px; font-size: 13px; }
  .transcript :is(.heard, .user-speech) { align-self: flex-start; max-width: 92%; padding: 5px 10px; border-radius: 12px 12px 12px 4px; background: var(--sunken); }
  .transcript .user-speech { align-self: flex-end; border-radius: 12px 12px 4px; background: var(--accent-soft); }
  .transcript .speaker { display: block; font-size: 11px; font-weight: 600; }
  .transcript .keys { display: flex; align-items: center; justify-content: flex-end; gap: 6px; text-align: right; }
  .transcript kbd { flex: none; padding: 2px 9px; border-radius: 12px 12px 4px; background: var(--accent); color: var(--on-accent); font-weight: 700; }
  ${qrCodeStyles}
`

/** Speech is labelled by speaker if `hasSpeakerLabels`, which by default is whether the user spoke. */
export function renderTranscript(
  transcript: CallTranscript,
  hasSpeakerLabels = transcript.some(({ kind }) => kind === 'user-speech'),
): unknown {
  return html`<ol class="transcript">
    ${transcript.map((entry) =>
      entry.kind !== 'keys'
        ? html`<li class=${entry.kind}>${hasSpeakerLabels ? html`<span class="speaker">${speakerLabels[entry.kind]()}</span> ` : nothing}${entry.text}</li>`
        : html`<li class="keys">
            <span class="muted small">${entry.why}</span><span class="visually-hidden">${messages.pressed()}</span><kbd>${entry.keys}</kbd>
          </li>`,
    )}
  </ol>`
}

export function renderOutcomeTag(outcome: CallJob['outcome']): unknown {
  if (!outcome) return nothing
  const tone = isOptOut(outcome) ? 'good' : outcome === 'failed' ? 'bad' : outcome === 'skipped' ? '' : 'attention'
  return html`<span class="tag ${tone}">${outcomeLabels[outcome]()}</span>`
}

export const renderQrCode = (number: string): unknown => renderQrImage(`tel:${number}`, messages.qr({ number }))
