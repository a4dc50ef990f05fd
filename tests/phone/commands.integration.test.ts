import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn as spawnTerminal } from 'node-pty'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { classifyCaller } from '../../src/host/features/phone/caller-check.ts'
import { createProcessTable, parseProcessList } from '../../src/platform/process-ancestry.ts'
import { boriScriptPath, runBori } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { writeMessagesDatabase } from './inbox-fixtures.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

const AD = '(광고)다라몰 세일\x1b[2J 무료거부 080-000-0101 인증628'
const PRACTICE_ARGS = ['--line', 'practice', '--text', '--my-number', '010-0000-1234', '--json']

function writeFlowFile() {
  const steps = {
    ask: { say: '문자에 적힌 인증번호를 누르신 후 우물정자를 눌러 주세요.', keys: { '628#': 'done' } },
    done: { say: '수신거부가 완료되었습니다.', end: 'registered' },
  }
  writeFileSync(join(sandbox.root, 'flow.json'), JSON.stringify({ start: 'ask', steps, given: { code: '628' } }))
  return ['--flow', 'flow.json']
}

/** Runs `bori` with `args` in a pseudoterminal, and writes each of `answers` when its question is printed. */
async function runInTerminal(args: string[], answers: [question: string, answer: string][]) {
  const terminal = spawnTerminal(process.execPath, [boriScriptPath, ...args], {
    env: sandbox.env,
    cwd: sandbox.root,
    cols: 200,
  })
  let output = ''
  let code: number | undefined
  terminal.onData((data) => {
    output += data
  })
  terminal.onExit(({ exitCode }) => {
    code = exitCode
  })
  sandbox.onClose(() => code === undefined && terminal.kill())
  for (const [question, answer] of answers) {
    await waitUntil(question, () => output.includes(question))
    terminal.write(`${answer}\r`)
  }
  await waitUntil('the process exit', () => code !== undefined)
  return { code, output }
}

test('`ads scan` reads Messages, a file or standard input, without a model request', async () => {
  const missing = await runBori(sandbox, ['ads', 'scan'])
  expect(missing).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no Messages database') })

  const time = Date.UTC(2020, 0, 1)
  const link = { text: '(광고)마바몰 수신거부 https://example.com/u' }
  const path = writeMessagesDatabase(join(sandbox.createDirectory('home/Library/Messages'), 'chat.db'), [
    { text: AD, time },
    link,
  ])
  const target = {
    number: '0800000101',
    code: '628',
    sender: '15880000',
    count: 1,
    lastSeen: '2020-01-01T00:00:00.000Z',
    active: false,
  }
  const { stdout } = await runBori(sandbox, ['ads', 'scan', '--json'])
  expect(JSON.parse(stdout)).toEqual({ messages: 2, ads: 2, linkOnly: 1, targets: [target] })

  const plain = await runBori(sandbox, ['ads', 'scan', path])
  expect(plain.stdout).toMatch(/080-000-0101.*다라몰.*code 628[\s\S]*https:\/\/example.com\/u/)
  const redacted = await runBori(sandbox, ['ads', 'scan', path], { env: { BORI_OWN: '1' } })
  expect(redacted.stdout).toContain('080-000-0101')
  expect(redacted.stdout).not.toMatch(/다라몰|마바몰|example/)

  const piped = await runBori(sandbox, ['ads', 'scan', '-', '--json'], { input: AD })
  expect(JSON.parse(piped.stdout).targets).toMatchObject([{ number: '0800000101', sender: '다라몰', active: true }])
  expect(sandbox.model.turns).toEqual([])
})

test('`unsubscribe` runs a text practice call with only the given options, and writes no record', async () => {
  const call = ['unsubscribe', '080-000-0101', ...PRACTICE_ARGS, ...writeFlowFile(), '--yes']
  const succeeded = await runBori(sandbox, [...call, '--code', '628'])
  expect([succeeded.code, JSON.parse(succeeded.stdout)]).toEqual([
    0,
    { outcome: 'unsubscribed', keys: '628#', transcript: expect.any(Array) },
  ])
  const withoutCode = await runBori(sandbox, call)
  expect([withoutCode.code, JSON.parse(withoutCode.stdout)]).toMatchObject([1, { outcome: 'needs-you', keys: '' }])
  expect(existsSync(join(sandbox.paths.home, 'phone'))).toBe(false)
})

test.each([
  ['a premium number', ['060-000-0101', ...PRACTICE_ARGS, '--yes'], {}, 2, 'not a toll-free number'],
  ['a code that is not digits', ['0800000101', ...PRACTICE_ARGS, '--yes', '--code', '1#2'], {}, 2, 'digits'],
  ['no consent', ['0800000101', ...PRACTICE_ARGS], {}, 2, '--yes'],
  ['a flow on a real line', ['0800000101', '--flow', 'flow.json', '--yes'], {}, 2, '--line practice'],
  ["consent from Bori's Claude", ['0800000101', ...PRACTICE_ARGS, '--yes'], { BORI_OWN: '1' }, 1, 'own Claude'],
])('`unsubscribe` rejects %s', async (_, args, env, code, cause) => {
  expect(await runBori(sandbox, ['unsubscribe', ...args], { env })).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test('on a terminal it asks for the number and for consent', async () => {
  const call = ['unsubscribe', '0800000101', '--code', '628', '--line', 'practice', '--text', ...writeFlowFile()]
  const agreed = await runInTerminal(call, [
    ['Which number', '010 0000 1234'],
    ['[y/N]', 'y'],
  ])
  expect(agreed).toMatchObject({ code: 0, output: expect.stringContaining('→ 628#') })
  const declined = await runInTerminal([...call, '--my-number', '01000001234'], [['[y/N]', '']])
  expect(declined).toMatchObject({ code: 1, output: expect.stringContaining('Nothing was dialled') })
})

test('with nothing downloaded, a Korean practice call succeeds as text, and models are offered before consent', async () => {
  const call = ['unsubscribe', '0800000101', '--my-number', '01000001234']
  sandbox.writeSettings({ language: 'ko' })
  const practice = await runBori(sandbox, [...call, '--line', 'practice', '--yes', '--json'])
  expect(JSON.parse(practice.stdout)).toMatchObject({ outcome: 'unsubscribed', keys: '201000001234#' })
  expect(practice.stderr).toMatch(/글로 진행해요[\s\S]*보리 연습 전화/)

  sandbox.writeSettings({ language: 'en', lines: { sip: { server: '127.0.0.1:9', username: 'bori' } } })
  const declined = await runInTerminal([...call, '--line', 'sip'], [['Download now?', 'n']])
  expect(declined).toMatchObject({ code: 1, output: expect.stringContaining('Whisper large-v3-turbo') })
  expect(declined.output).not.toContain('080-000-0101')
})

test('with no line it shows a QR code, never practises, and records Done as self-reported', async () => {
  sandbox.writeSettings({ lines: { use: 'off' } })
  const call = ['unsubscribe', '0800000101', '--code', '628']
  const scripted = await runBori(sandbox, [...call, '--yes', '--json'])
  expect([scripted.code, JSON.parse(scripted.stdout)]).toEqual([1, { outcome: 'needs-you', keys: '', transcript: [] }])
  expect(scripted.stderr).toMatch(/▀[\s\S]*080-000-0101[\s\S]*628/)
  expect((await runInTerminal(call, [['Did you opt out?', 'y']])).code).toBe(0)
  const { stdout } = await runBori(sandbox, ['ads', 'ledger', '--json'])
  expect(JSON.parse(stdout)).toMatchObject([
    { number: '0800000101', code: '628', outcome: 'self-reported', line: 'qr' },
  ])
})

test("a command is user-started only if no ancestor is Bori's host or Claude", () => {
  const table = createProcessTable(
    parseProcessList(`    1     0 ?? /sbin/launchd
   10     1 ?? node /opt/bori/dist/node/host.js
   11    10 ?? /bin/zsh
   12    11 ?? node /opt/bori/bin/bori.js unsubscribe 0800000101 --yes
   20     1 ?? claude -p --permission-prompt-tool stdio --allowedTools mcp__bori__unsubscribe
   21    20 ?? node /opt/bori/bin/bori.js unsubscribe 0800000101 --yes
   30     1 ?? claude
   31    30 ?? node /opt/bori/bin/bori.js unsubscribe 0800000101 --yes`),
  )
  const callers = [12, 21, 31, 30, 99].map((pid) => classifyCaller(pid, 10, table))
  expect(callers).toEqual(['own', 'own', 'user', 'unknown', 'unknown'])
})
