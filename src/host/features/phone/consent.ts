import { lineDescriptions } from '../../../common/line-labels.ts'
import { formatLocalDate } from '../../../common/local-time.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatPhoneNumber } from '../../../common/phone-format.ts'
import type { ConsentList } from '../../../phone/consent-rows.ts'
import type { OwnNumber } from '../../../phone/numbers.ts'
import type { LineId } from '../../../protocol/line-ids.ts'
import type { ConsentRequest } from '../../../protocol/permissions.ts'
import type { ConsentRow } from '../../../protocol/phone.ts'

const messages = getMessages('phone', 'consent')
const assistanceMessages = getMessages('android', 'assistance')
const adsMessages = getMessages('ads', 'consent')

const EXCERPT_CHARACTERS = 48

function formatConsentRow(row: ConsentRow, index: number): NonNullable<ConsentRequest['rows']>[number] {
  const characters = [...row.text]
  const excerpt =
    characters.length > EXCERPT_CHARACTERS ? `${characters.slice(0, EXCERPT_CHARACTERS).join('')}…` : row.text
  const sender = formatPhoneNumber(row.sender)
  const name = row.advertiser || sender
  const code = row.code && messages.code({ code: row.code })
  const repeatNotice = row.optedOutAt && adsMessages.completed({ date: formatLocalDate(Date.parse(row.optedOutAt)) })
  return {
    id: String(index),
    title: [formatPhoneNumber(row.number), name].filter(Boolean).join(' · '),
    detail: [row.stillSending && messages.stillSending(), repeatNotice, sender !== name && sender, code, excerpt]
      .filter(Boolean)
      .join(' · '),
    selected: row.selected,
  }
}

/** Creates the single consent request for a call or a batch. A row's `id` is its index in `rows`. `unfinishedCount` is the number of jobs that an earlier batch has left. */
export function createConsentRequest(
  { rows, completedCount }: ConsentList,
  line: LineId,
  ownNumber: OwnNumber,
  unfinishedCount: number,
  assistanceReason?: string,
): ConsentRequest {
  const values = { ownNumber: formatPhoneNumber(ownNumber.international), line: lineDescriptions[line]() }
  const description = assistanceReason
    ? assistanceMessages.consent({ reason: assistanceReason })
    : line === 'qr'
      ? messages.manualDial()
      : line === 'practice'
        ? messages.practice(values)
        : messages.realLine(values)
  return {
    title: messages.title({ count: rows.length }),
    body: [
      description,
      unfinishedCount > 0 &&
        adsMessages[line === 'practice' ? 'resumesLater' : 'carriedOver']({ count: unfinishedCount }),
      completedCount > 0 && messages.alreadyCompleted({ count: completedCount }),
    ].filter((paragraph) => paragraph !== false),
    rows: rows.map(formatConsentRow),
    confirmLabel: line === 'qr' ? messages.showQrCode() : messages.call(),
    cancelLabel: messages.cancel(),
  }
}
