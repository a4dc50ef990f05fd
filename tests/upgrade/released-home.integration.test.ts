import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { readConnector } from '../../src/host/features/connectors/store.ts'
import { createCalibrationStore } from '../../src/host/features/lines/mac/calibration-store.ts'
import { SipPasswordStore } from '../../src/host/features/lines/sip/password.ts'
import { createAudioKeyStore } from '../../src/host/features/voice/create-speech-service.ts'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { SessionFlagStore } from '../../src/session/monitor/flag-store.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { installReleasedHome, readState } from './released-home.ts'

const sandbox = await installReleasedHome()
afterAll(() => sandbox.close())
const { root, paths } = sandbox
const shopDirectory = join(root, 'shop')
const DATE = '2027-01-10'
const FORK_ID = '08d6f91f-19f2-4728-89cf-9e3885b59b81'
const CHAT_ID = 'a899fa80-1164-4b3e-889e-f5f7c60ec914'

const getSessionId = (letter: string) => `${letter.repeat(8)}-0000-4000-8000-000000000000`
const readHomeFile = (...parts: string[]) => readFileSync(join(paths.home, ...parts), 'utf8')
const releasedSettings = readHomeFile('settings.json')

/** Runs a command that must succeed without a warning. */
async function runCommand(...args: string[]) {
  const { code, stdout, stderr } = await runBori(sandbox, args)
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
  return args.includes('--json') ? JSON.parse(stdout) : stdout
}

describe('with the pet off', () => {
  test('the history lists every conversation, and moves text that only the old index had to the archive', async () => {
    const titles = (await runCommand('history', '--json')).map(({ id, title }: any) => [id.slice(0, 8), title])
    expect(Object.fromEntries(titles)).toEqual({
      aaaaaaaa: 'Refund form',
      bbbbbbbb: '부산 여행 계획',
      cccccccc: 'Gift cards',
      eeeeeeee: 'Scripted title',
      '08d6f91f': 'Fix the refund form',
      '1eda7739': 'Review the open orders',
      '6b3ee9d9': expect.stringMatching(/^tool: mcp__bori__save_note/),
      a899fa80: 'What colour is this?',
      b3f9a18a: 'Ship the parcel',
    })
    const directory = join(paths.home, 'history')
    const indexFiles = readdirSync(directory).filter((name) => name.startsWith('index-'))
    expect(indexFiles.filter((name) => name.startsWith('index-1-'))).toEqual([])
    for (const name of indexFiles) rmSync(join(directory, name))
    expect(await runCommand('history', '--show', 'cccccccc')).toBe(
      `- ${DATE} cccccccc [refunds] Gift cards ·lazy\n\n15:26 User: Pruned after the last indexing\n\n15:26 Claude: echo: Pruned after the last indexing\n`,
    )
  })

  test('the schedule has each kind of time and each run', async () => {
    const jobs = await runCommand('schedule', '--json')
    expect(Object.fromEntries(jobs.map((job: any) => [job.id, job]))).toMatchObject({
      '97fdaa9e': {
        kind: 'reminder',
        text: 'Renew the passport',
        next: '2035-03-29T06:26:40.072Z',
        status: 'scheduled',
      },
      '73d3ce20': { kind: 'reminder', text: '화분 물 주기', next: '2036-05-01T00:00:00.000Z', repeats: false },
      dca0bfcd: { text: 'Stretch', when: expect.stringContaining('90 minutes'), repeats: true, status: 'paused' },
      a4623a72: {
        kind: 'prompt',
        when: expect.stringMatching(/weekday.*9:30/i),
        folder: shopDirectory,
        status: 'paused',
      },
      '2dfc979f': { kind: 'prompt', text: 'Ship the parcel', status: 'unfinished' },
    })
    expect(await runCommand('schedule', 'log', '--json')).toMatchObject([
      { jobId: '6ef40d1a', text: 'Call the dentist', at: '2027-01-10T06:29:06.969Z', late: true, outcome: 'done' },
      { jobId: '2dfc979f', kind: 'prompt', outcome: 'failed', report: expect.stringContaining('scripted failure') },
      { kind: 'reminder', text: 'Take out the tea', late: false },
      { id: '1eda7739-1925-46da-99e0-0e6328b564a0', report: 'echo: Review the open orders' },
    ])
  })

  test('the ledger has both calls', async () => {
    const time = expect.stringContaining(DATE)
    expect(await runCommand('ads', 'ledger', '--json')).toMatchObject([
      { number: '0800000202', code: null, senders: ['15880001'], line: 'qr', outcome: 'self-reported', time },
      {
        ...{ number: '0800000101', code: '628', senders: ['15880000'], advertiser: '다라몰', line: 'sip', time },
        ...{ outcome: 'unsubscribed', cause: 'confirmed', detail: 'The line confirmed the opt-out.', keys: '628#' },
        transcript: [
          { kind: 'heard', at: 873, text: expect.stringContaining('인증번호') },
          { kind: 'keys', keys: '628#', reason: 'code', why: "The message's code" },
          { kind: 'heard', text: '수신거부가 완료되었습니다.' },
        ],
      },
    ])
  })

  test('the secrets, the keypad and the session flags, which no client receives, read as they were stored', () => {
    expect(new SipPasswordStore(paths).read()).toBe('made-up-sip-password')
    expect(createAudioKeyStore(paths).read()).toMatchObject({ openai: 'sk-made-up-speech-key' })
    expect(readConnector(paths, 'local-notes')).toMatchObject({ args: ['--notes'], env: { NOTES_KEY: 'made-up-key' } })
    const { keypad } = JSON.parse(readHomeFile('mac-keypad.json'))
    expect(Object.keys(keypad)).toEqual(['toggle', 'one', 'pound'])
    expect(createCalibrationStore(paths.home).read()).toEqual({ keypad })
    expect(
      new SessionFlagStore(paths.home, () => {}).get({ host: null, agent: 'claude', id: getSessionId('e') }).hooked,
    ).toEqual({ pid: 6609, at: 1799562387967 })
  })
})

describe('with the pet running', () => {
  let host: Awaited<ReturnType<typeof startHost>>
  beforeAll(async () => {
    host = await startHost(sandbox)
  })
  const callCommand = (name: string, command: string, input?: unknown): Promise<any> =>
    host.page.getService<any>(name).call(command, input)
  const getState = (name: string) => readState(host.page, name)

  test('every setting has its stored value, and the file is unchanged', async () => {
    const { version: _, ...stored } = JSON.parse(releasedSettings)
    const { values, issues } = await getState('settings')
    expect(values).toMatchObject(stored)
    expect([issues, values.history.retentionDays, readHomeFile('settings.json')]).toEqual([[], 0, releasedSettings])
  })

  test('the added pack is chosen, at its stored position', async () => {
    expect(await waitUntil('the pack', async () => (await getState('pet')).pack)).toMatchObject({
      key: 'added/mochi-971741',
      displayName: '모찌',
    })
    expect(await getState('pet')).toMatchObject({
      size: 150,
      savedPosition: { screen: 2, across: 1, down: 0.25, tucked: 'right' },
    })
  })

  test('the hooks count as installed, and sessions keep their flags', async () => {
    expect((await getState('sessions')).connected).toBe(true)
    const listSessions = async () => (await callCommand('sessions', 'list')).sessions
    const findSession = async (letter: string) =>
      (await listSessions()).find(({ id }: any) => id === getSessionId(letter))
    await expect.poll(() => findSession('a')).toMatchObject({ title: 'Refund form', dismissed: true, unread: false })
    await expect.poll(() => findSession('e')).toMatchObject({ dismissed: false, unread: true })
  })

  test('the connectors and the last scan are listed', async () => {
    expect((await getState('connectors')).connectors).toMatchObject([
      { name: 'calendar', kind: 'http', secretNames: ['Authorization'], health: { state: 'off' } },
      { name: 'local-notes', kind: 'stdio', target: 'true --notes', secretNames: ['NOTES_KEY'] },
    ])
    await callCommand('connectors', 'setEnabled', { name: 'calendar', enabled: true })
    expect(readConnector(paths, 'calendar')).toMatchObject({
      url: `${sandbox.model.url}/mcp`,
      headers: { Authorization: 'Bearer made-up-token' },
    })
    const { version: _, ...stored } = JSON.parse(readHomeFile('phone', 'scan.json'))
    expect(stored).toMatchObject({ messages: 5, targets: [{}, {}], links: [{}], unclear: [{}] })
    expect(await callCommand('phone', 'getOverview')).toMatchObject({ scan: stored, calls: [{}, {}], errors: [] })
  })

  test('the history keeps its summary, its deletion and the origin of each conversation', async () => {
    await callCommand('history', 'refresh', { rebuild: false })
    const searchHistory = async (query: string) => (await callCommand('history', 'search', { query })).hits
    expect(await searchHistory('기차로 부산 계획')).toMatchObject([
      {
        id: getSessionId('b'),
        date: DATE,
        branch: 'refunds',
        summary: '9시 기차로 정함',
        topics: ['여행', 'night train'],
      },
    ])
    expect(await searchHistory('pruned')).toMatchObject([
      { id: getSessionId('c'), cwd: shopDirectory, isPet: false, source: 'archive' },
    ])
    expect(await searchHistory('Deleted by the user')).toEqual([])
    const { messages, day } = await callCommand('history', 'read', { id: '6b3ee9d9', date: DATE })
    expect([day.isPet, messages.length, messages.at(-2).text]).toEqual([true, 12, expect.stringContaining('a mister')])
  })

  test('the brain keeps its notes, its logs, the edit and the deletion, and gets new versions of the rest', async () => {
    expect(readHomeFile('brain', 'CLAUDE.md')).toContain('Always answer in rhyme.')
    expect(existsSync(join(paths.home, 'brain', '.claude', 'commands', 'note.md'))).toBe(false)
    const skill = ['brain', '.claude', 'skills', 'vault', 'SKILL.md']
    expect(readHomeFile(...skill)).toBe(readFileSync(getPackagePath(...skill), 'utf8'))
    expect(readHomeFile('brain', 'logs', 'activity.md')).toContain('Renamed the photos.')
    expect((await callCommand('vault', 'read', { link: 'Moss' })).body).toBe('Moss likes shade.\n')
    for (const path of ['vault.folder', 'chat.brain']) await callCommand('settings', 'set', { path, value: '' })
    expect((await callCommand('vault', 'read', { link: '부산: 여행' })).body).toBe('\n9시 기차. See [[Welcome]].\n')
  })

  test('the pending fork resumes in its trusted directory, with the draft and its attachments', async () => {
    expect(await getState('chat')).toMatchObject({
      conversationId: FORK_ID,
      directory: shopDirectory,
      permissionMode: 'acceptEdits',
    })
    const { draft } = await callCommand('chat', 'load')
    const { chips, errors } = await getState('attachments')
    expect({ draft, chips, errors }).toMatchObject({
      draft: '쓰다 만 메시지',
      chips: [
        { name: 'pasted.png', size: 103, kind: 'image', thumbnail: expect.stringMatching(/^data:image/) },
        { name: 'todo.txt', size: 9, kind: 'text' },
      ],
      errors: [],
    })
    await callCommand('chat', 'send', { text: draft, attachments: chips.map(({ id }: any) => id) })
    const { body, text } = await waitUntil('the request', () => sandbox.model.turns.at(-1))
    expect(text).toMatch(/Buy milk.*쓰다 만 메시지/s)
    expect(body.model).toContain('haiku')
    expect(JSON.stringify(body.messages)).toMatch(/echo: Fix the refund form.*"type":"image"/)
    await waitUntil('the reply', async () => (await getState('chat')).activity === 'idle')
  })

  test('an earlier conversation opens with every kind of item', async () => {
    await callCommand('history', 'continue', { id: CHAT_ID })
    const { items } = await callCommand('chat', 'load')
    const attachments = [{ name: 'image.png', size: 103, thumbnail: expect.stringMatching(/^data:image/) }]
    expect(items).toMatchObject([
      { kind: 'user', text: 'What colour is this?', at: expect.any(Number), state: 'sent', attachments },
      { kind: 'reply', text: 'It is blue.' },
      { kind: 'usage', inputTokens: 1200, outputTokens: 40, costUsd: 0.0056, milliseconds: expect.any(Number) },
      { kind: 'user', text: 'run: echo okapi' },
      { kind: 'tool', name: 'Bash', summary: 'echo okapi', input: expect.stringContaining('command'), output: 'okapi' },
      { kind: 'reply', text: 'result: okapi' },
      { kind: 'usage' },
      { kind: 'user' },
      { kind: 'tool', state: 'failed' },
      { kind: 'reply' },
      { kind: 'usage', milliseconds: 215 },
      { kind: 'user', id: 'b0d013e1-d677-4c4d-90ab-d35bb47fcf4e', at: 1799562407714 },
      { kind: 'notice', failure: true, retry: 'b0d013e1-d677-4c4d-90ab-d35bb47fcf4e' },
      { kind: 'user', text: 'Is anybody there?' },
      { kind: 'notice', cure: 'install' },
    ])
    expect(readdirSync(join(paths.home, 'attachments', CHAT_ID))).toEqual([expect.stringMatching(/^ca7c3fc2.*\.png$/)])
  })

  test('unread reports are announced, and the welcome is not repeated', async () => {
    await callCommand('settings', 'set', { path: 'doNotDisturb', value: false })
    await expect.poll(async () => JSON.stringify(await getState('bubble'))).toContain('Call the dentist')
    expect(JSON.stringify(await getState('bubble'))).not.toContain('welcome')
  })

  test('nothing was reported as unreadable', async () => {
    const checks = await runCommand('doctor', '--json')
    const storeChecks = ['settings', 'connectors', 'line-sip', 'history', 'vault', 'pet', 'ledger', 'schedule', 'hooks']
    expect(checks.filter(({ name, ok }: any) => storeChecks.includes(name) && ok)).toHaveLength(storeChecks.length)
    expect(readTextIfPresent(paths.log) ?? '').toBe('')
  })
})
