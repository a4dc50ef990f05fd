import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectEvictions } from '../../src/host/features/chat/eviction.ts'
import { formatFileMention, parseFileMention } from '../../src/ui/chat/completion.ts'
import { recallMessage } from '../../src/ui/chat/recall.ts'
import { listFooterIds, readTurn } from '../../src/ui/chat/turns.ts'

test('eviction spares the current and busy conversations, and keeps the most recent others within the limit', async () => {
  const stateArbitrary = fc.record({ isBusy: fc.boolean(), isWorthKeeping: fc.boolean() })
  await fc.assert(
    fc.property(fc.array(stateArbitrary, { minLength: 1 }), fc.integer({ min: 1, max: 8 }), (states, limit) => {
      const open = states.map((state, index) => ({ ...state, id: String(index), isCurrent: index === 0 }))
      const evictedIds = selectEvictions(open, limit)
      const kept = open.filter(({ id }) => !evictedIds.includes(id))
      const required = open.filter(({ isCurrent, isBusy }) => isCurrent || isBusy)
      const optional = open.filter((state) => state.isWorthKeeping && !required.includes(state))
      expect(new Set(kept)).toEqual(new Set([...required, ...optional].slice(0, Math.max(limit, required.length))))
    }),
    { seed: 17 },
  )
})

test.each([
  ['@', ''],
  ['see @src/ma', 'src/ma'],
  ['줄\n@"내 노', '내 노'],
  ['me@example.com', undefined],
  ['@done ', undefined],
  ['@"a b" ', undefined],
])('the file mention at the end of %j is %j', (text, query) => {
  expect(parseFileMention(text)?.query).toBe(query)
})

test('a completed directory stays open for its contents, and a completed file ends the mention', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[a-z가-힣][a-z가-힣 .]{0,12}$/), (name) => {
      expect(parseFileMention(`x ${formatFileMention(`${name}/`)}`)).toEqual({ startIndex: 2, query: `${name}/` })
      expect(parseFileMention(formatFileMention(name))).toBeUndefined()
    }),
    { seed: 17 },
  )
})

test('the arrow keys walk through sent messages, and never replace typed text', () => {
  const sent = ['a', 'b']
  expect(recallMessage(sent, undefined, '', -1)).toEqual({ index: 1, text: 'b' })
  expect(recallMessage(sent, 1, 'b', -1)).toEqual({ index: 0, text: 'a' })
  expect(recallMessage(sent, 0, 'a', -1)).toBeUndefined()
  expect(recallMessage(sent, 1, 'b', 1)).toEqual({ index: undefined, text: '' })
  expect(recallMessage(sent, 1, 'b edited', -1)).toBeUndefined()
  expect(recallMessage(sent, undefined, '', 1)).toBeUndefined()
  expect(recallMessage([], undefined, '', -1)).toBeUndefined()
})

test('a turn has one footer, whose text is all of its replies', () => {
  const items: any[] = [
    { kind: 'user', id: 'u1', state: 'sent' },
    { kind: 'reply', id: 'r1', text: 'one' },
    { kind: 'tool', id: 't' },
    { kind: 'reply', id: 'r2', text: 'two' },
    { kind: 'usage', id: 'usage' },
    { kind: 'user', id: 'u2', state: 'sent' },
    { kind: 'reply', id: 'r3', text: 'three', streaming: true },
  ]
  expect(listFooterIds(items)).toEqual(['usage'])
  expect(readTurn(items, 'usage')).toEqual({ userId: 'u1', replyText: 'one\n\ntwo' })
})
