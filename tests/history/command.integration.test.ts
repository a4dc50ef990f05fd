import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parseDateOption } from '../../src/host/features/history/history-command.ts'
import { runBori } from '../kit/bori.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createTranscript } from './fixtures.ts'

async function createFixture() {
  const sandbox = await createSandbox()
  onTestFinished(sandbox.close)
  const runCli = (...args: string[]) => runBori(sandbox, args, { env: { TZ: 'Asia/Seoul' } })
  const searchJson = async (...args: string[]) => JSON.parse((await runCli('history', '--json', ...args)).stdout)
  return { sandbox, runCli, searchJson }
}

test('with no pet running, it lists, searches and prints conversations by the local day', async () => {
  const { sandbox, runCli, searchJson } = await createFixture()
  expect(await searchJson()).toEqual([])
  const { id, appendTurn } = createTranscript(sandbox.paths.claudeConfig, 'a')
  appendTurn('결제 오류 고쳐 줘', '부분환불을 고쳤어요.', Date.parse('2026-03-01T14:00Z'))
  appendTurn('--force 붙여서', '\u001b[31m했어요.', Date.parse('2026-03-01T16:00Z'))

  const entry = { id, branch: 'main', title: '결제 오류 고쳐 줘' }
  expect(await searchJson('환불'.normalize('NFD'))).toEqual([{ ...entry, date: '2026-03-01' }])
  expect(await searchJson('--from', '2026. 3. 2.', '--', '--force')).toEqual([{ ...entry, date: '2026-03-02' }])
  expect(await runCli('history', '--limit', '1')).toMatchObject({
    code: 0,
    stdout: '2026-03-02  aaaaaaaa  [main] 결제 오류 고쳐 줘\n',
    stderr: expect.stringContaining('Showing 1 of 2.'),
  })
  const { stdout } = await runCli('history', '--show', 'aaaaaaaa')
  expect(stdout).toContain('23:00 Claude: 부분환불을 고쳤어요.')
  expect(stdout).not.toContain('\u001b')
  expect(await runCli('history', '--show', 'bbbbbbbb')).toMatchObject({ code: 1, stdout: '' })
  expect(await runCli('history', '--from', '03/01/2026')).toMatchObject({ code: 2, stdout: '' })
})

test('a turn of `bori ask` is indexed, and survives transcript pruning and a rebuild', async () => {
  const { sandbox, runCli, searchJson } = await createFixture()
  await runCli('ask', 'remember the aardvark')
  expect(await searchJson('aardvark')).toHaveLength(1)
  expect(readFileSync(join(sandbox.paths.home, 'brain', 'history', 'index.md'), 'utf8')).toMatch(
    /^- \d{4}-\d\d-\d\d [0-9a-f]{8} \[-\] remember the aardvark ·lazy$/m,
  )
  rmSync(join(sandbox.paths.claudeConfig, 'projects'), { recursive: true })
  expect(await searchJson('--rebuild', 'echo', 'aardvark')).toMatchObject([{ title: 'remember the aardvark' }])
})

test('parseDateOption accepts year-first dates and rejects all others', () => {
  for (const input of ['2026-03-04', '2026/3/4', '2026. 3. 4.', '2026년 3월 4일', '20260304', ' ２０２６-０３-０４ ']) {
    expect(parseDateOption('--from', input)).toBe('2026-03-04')
  }
  for (const input of ['03/04/2026', '2026-02-30', '2026-13-01', 'last week', '']) {
    expect(() => parseDateOption('--from', input)).toThrow(/year first/)
  }
})
