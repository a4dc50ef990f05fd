import { DatabaseSync } from 'node:sqlite'
import { Unarchiver } from 'node-typedstream'
import { AdAggregator } from '../../src/phone/inbox/aggregator.ts'
import type { FixtureMessage } from '../../tests/phone/inbox-fixtures.ts'

const DAY_MS = 86_400_000
const PERSONAL_MESSAGES = [
  '오늘 저녁에 뭐 먹을까? 나는 아무거나 좋아',
  '응 알겠어 이따 봐',
  '[Web발신]\n[다라은행] 인증번호 [482910]를 입력해 주세요.',
  '[Web발신]\n다라카드(1234) 승인 12,500원 일시불 01/02 12:30 다라식당 누적 1,080,300원',
  '[Web발신]\n[다라택배] 고객님의 상품이 오늘 14~16시에 배송될 예정입니다. 조회 https://example.com/t/6021',
  'Running ten minutes late, sorry!',
  '회의 자료 메일로 보냈습니다. 확인 부탁드립니다',
  '주말에 광화문 쪽에서 볼까 그거 들고 갈게',
]
const AD_COPY = '겨울 신상품을 최대 50% 할인합니다. 지금 매장에서 쿠폰을 받아 가세요. '

/**
 * Yields `messageCount` messages with realistic proportions: 8.3% are ads, from 520 numbers, and a twelfth of the ads
 * have only an opt-out link.
 */
export function* generateInbox(messageCount: number, now = Date.now()): Generator<FixtureMessage> {
  for (let index = 0; index < messageCount; index++) {
    const time = now - Math.round(((messageCount - index) / messageCount) * 3000 * DAY_MS)
    const plain = index % 5 === 0
    if (index % 12 !== 0) {
      yield {
        text: PERSONAL_MESSAGES[(index % 11) % PERSONAL_MESSAGES.length]!,
        sender: `0100000${1000 + (index % 300)}`,
        time,
        plain,
        sent: index % 11 === 1,
      }
      continue
    }
    const shopIndex = Math.floor((index / messageCount) * 500 + ((index / 12) % 20))
    const optOutMethod =
      index % 144 === 0
        ? 'https://example.com/u'
        : `080-000-${1000 + shopIndex}${shopIndex % 9 ? '' : ` 인증${shopIndex}1`}`
    const text = `[Web발신]\n(광고)[다라${shopIndex}호점]\n${AD_COPY.repeat(1 + (index % 7))}\nhttps://example.com/e/${index}\n고객센터 1600-0000\n무료수신거부 ${optOutMethod}`
    yield { text, sender: `1600${1000 + shopIndex}`, time, plain }
  }
}

/** The baseline: decodes every row with the typedstream library, then applies Bori's matching rules. */
export function decodeThenMatch(path: string) {
  const database = new DatabaseSync(path, { readOnly: true })
  const aggregator = new AdAggregator()
  const rows = database.prepare(`SELECT text, attributedBody, is_from_me, handle.id AS sender, date / 1000000 AS time
    FROM message LEFT JOIN handle ON handle.ROWID = handle_id`)
  for (const row of rows.iterate() as Iterable<any>) {
    const decodeBody = () =>
      Unarchiver.open(Buffer.from(row.attributedBody), Unarchiver.BinaryDecoding.decodable).decodeAll()
    const text = row.text ?? decodeBody()[0].values[0].string
    if (row.is_from_me) continue
    aggregator.messageCount++
    aggregator.addMessage({ text, sender: row.sender, time: Date.UTC(2001, 0, 1) + row.time })
  }
  database.close()
  return aggregator.toScanResult({ kind: 'messages', path }, Date.now())
}
