import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getMarchTime, openTestHistory } from './fixtures.ts'

async function createIndexedHistory(...texts: string[]) {
  const fixture = openTestHistory()
  for (const [index, text] of texts.entries())
    fixture.createSession('abcdef'[index]!).appendTurn('Question', text, getMarchTime(20 - index))
  await fixture.history.refresh()
  return fixture
}

test('Korean matches inside a word, composed or decomposed', async () => {
  const { findIds } = await createIndexedHistory(
    '재배포했어요',
    '수신거부 번호'.normalize('NFD'),
    '배 포장',
    '사람과 API를',
  )
  expect(findIds('배포')).toBe('a')
  expect(findIds('배포했'.normalize('NFD'))).toBe('a')
  expect(findIds('거부')).toBe('b')
  expect(findIds('배')).toBe('ac')
  expect(findIds('사라')).toBe('')
  expect([findIds('api'), findIds('API를'), findIds('사람 api')]).toEqual(['d', 'd', 'd'])
})

test('other words match from their start, whatever the case, accents or width', async () => {
  const { findIds } = await createIndexedHistory(
    'Deploying the café',
    'call loginRedirect in auth_helper.ts',
    'ERROR404 ＡＢＣ',
  )
  expect([findIds('DEPLOY'), findIds('cafe'), findIds('deploy redirect')]).toEqual(['a', 'a', ''])
  expect([findIds('redirect'), findIds('loginredirect'), findIds('helper.ts')]).toEqual(['b', 'b', 'b'])
  expect([findIds('404'), findIds('abc')]).toEqual(['c', 'c'])
})

test('a term does not match across a space', async () => {
  const { findIds } = await createIndexedHistory('plan b 2 then c ++')
  expect([findIds('b2'), findIds('c++'), findIds('b 2')]).toEqual(['', '', 'a'])
})

test('FTS5 syntax in a query is matched literally', async () => {
  const { findIds } = await createIndexedHistory(
    'C++ is 100% "fun" 🎉',
    'cats or dogs, c major',
    'NEAR(a b) title:x -v foo*',
  )
  expect([findIds('C++'), findIds('%'), findIds('"fun"'), findIds('🎉')]).toEqual(['a', 'a', 'a', 'a'])
  expect([findIds('cats OR fun'), findIds('cats OR dogs'), findIds('cats NOT dogs'), findIds('cat*')]).toEqual([
    '',
    'b',
    '',
    '',
  ])
  expect([findIds('NEAR(a'), findIds('title:x'), findIds('-v'), findIds('*')]).toEqual(['c', 'c', 'c', 'c'])
  expect([findIds("'; DROP TABLE days; --"), findIds('_'), findIds('\u200b')]).toEqual(['', '', ''])
})

test('any string is a valid query, and any substring of a Korean sentence matches it', async () => {
  const sentence = '어제 부산행기차표를 2장 예매했고, 숙소는해운대(Haeundae)로 정했어요.'
  const { history, findIds } = await createIndexedHistory(sentence, 'something else')
  const options = { seed: 6, numRuns: 150 }
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (query) => {
      expect(history.search({ query, snippets: true }).total).toBeLessThanOrEqual(2)
    }),
    options,
  )
  const starts = [...sentence.matchAll(/[가-힣]/g)].map((match) => match.index)
  await fc.assert(
    fc.property(fc.constantFrom(...starts), fc.integer({ min: 2, max: 12 }), (start, length) => {
      const substring = sentence.slice(start, start + length)
      fc.pre(!substring.endsWith('H'))
      expect(findIds(substring)).toBe('a')
    }),
    options,
  )
})

test('titles rank first, dates bound the search, and an id finds its conversation', async () => {
  const { history, createSession, findIds } = await createIndexedHistory(
    'a long way before the word budget appears',
    'budget',
    'other',
  )
  createSession('d').appendTurn('Budget review', 'ok', getMarchTime(1))
  await history.update()
  expect(findIds('budget')).toBe('dab')
  expect(findIds('budget', { from: '2026-03-19', to: '2026-03-19' })).toBe('b')
  expect(findIds('', { to: '2026-03-18' })).toBe('cd')
  expect(findIds('cccccccc')).toBe('c')
  expect(history.search({ query: 'budget', limit: 2, snippets: true })).toMatchObject({
    total: 3,
    hits: [{ title: 'Budget review' }, { snippet: '…way before the word budget appears' }],
  })
})

test('a message typed while Claude works is indexed, but not one that a program queued', async () => {
  const { history, createSession, findIds } = openTestHistory()
  const { lines, appendLines, appendTurn } = createSession('a')
  appendTurn('go', 'going', getMarchTime(1))
  appendLines(
    lines.queued('use the wombat', getMarchTime(1)),
    lines.queued([{ type: 'image' }, { type: 'text', text: '이 그림처럼' }], getMarchTime(1)),
    lines.queued('hidden', getMarchTime(1), { commandMode: 'task-notification' }),
    lines.queued('hidden', getMarchTime(1), { origin: { kind: 'peer' } }),
  )
  await history.refresh()
  expect([findIds('wombat'), findIds('그림'), findIds('hidden')]).toEqual(['a', 'a', ''])
})

test("tools' input and output, subagents and API errors are not indexed", async () => {
  const { history, createSession, findIds } = openTestHistory()
  const { lines, appendLines, appendTurn } = createSession('a')
  appendTurn('visible', 'ok', getMarchTime(1))
  appendLines(
    lines.toolUse('t', 'Bash', { command: 'hidden' }),
    lines.toolResult('t', 'hidden'),
    lines.apiError('hidden'),
  )
  appendLines({ ...lines.prompt('hidden'), isSidechain: true })
  await history.refresh()
  expect([findIds('visible'), findIds('hidden')]).toEqual(['a', ''])
})

test("a project's name matches like a word of its conversations, and filters them", async () => {
  const { history, createSession, findIds } = openTestHistory()
  const directories = [
    '/work/shop-api',
    '/work/blog',
    '/work/shop-api/.claude/worktrees/keys',
    '/old/shop-api',
    '/work/가게'.normalize('NFD'),
  ]
  for (const [index, cwd] of directories.entries())
    createSession('abcde'[index]!, { cwd }).appendTurn(
      index === 3 ? '배송 조회' : '환불을 고쳐 줘',
      'OK',
      getMarchTime(20 - index),
    )
  await history.refresh()
  expect([findIds('shop-api 환불'), findIds('가게 환불'), findIds('work')]).toEqual(['ac', 'e', ''])
  const filterIds = (project: string, query = '') =>
    history
      .search({ project, query })
      .hits.map(({ id }) => id[0])
      .join('')
  expect([
    filterIds('/work/shop-api'),
    filterIds('Shop-API'),
    filterIds('shop-api', '배송'),
    filterIds('가게'),
    filterIds('shop'),
  ]).toEqual(['ac', 'acd', 'd', 'e', ''])
  expect(history.listProjects().map(({ directory }) => directory)).toEqual(directories.toSpliced(2, 1))
})
