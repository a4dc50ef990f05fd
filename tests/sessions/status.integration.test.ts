import { appendFileSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { isRunning, readProcStat } from '../../src/platform/processes.ts'
import { compareSessions } from '../../src/protocol/session-status.ts'
import { ClaudeSessionTracker } from '../../src/session/agents/claude/tracker.ts'
import { createLineFactory, toJsonl } from './lines.ts'

const root = mkdtempSync(join(tmpdir(), 'bori-status-'))
afterAll(() => rmSync(root, { recursive: true }))
const MINUTE_MS = 60_000

/** A tracker over real files, with a fake clock and process table. */
function createFixture() {
  const claudeConfig = mkdtempSync(join(root, 'claude-'))
  const directory = join(claudeConfig, 'projects', '-work-shop')
  mkdirSync(directory, { recursive: true })
  const clock = { now: Date.now() }
  const exitedPids = new Set<number>()
  const tracker = new ClaudeSessionTracker({
    getProfiles: () => [claudeConfig],
    isOwn: ({ id }, pid) => id === 'own' || pid === 666,
    isRunning: ({ pid }) => !exitedPids.has(pid),
    now: () => clock.now,
  })
  const finishedIds: string[] = []
  tracker.turnEnded.on(({ session, isFinished }) => isFinished && finishedIds.push(session.id))
  const createSession = (id: string, pid = 100) => {
    const path = join(directory, `${id}.jsonl`)
    const entryPath = join(claudeConfig, 'sessions', `${pid}.json`)
    const createEvent = (name: string, overrides: object): any => ({
      payload: { hook_event_name: name, session_id: id, cwd: '/work/shop', prompt_id: 'p1', ...overrides },
      sender: { pid, entrypoint: 'cli' },
    })
    return {
      path,
      line: createLineFactory(id, { promptId: 'p1' }),
      card: () => tracker.listSessions().find((card) => card.id === id),
      status: () => tracker.listSessions().find((card) => card.id === id)?.status,
      hook: (name: string, overrides = {}) => tracker.handleHookEvent(createEvent(name, overrides)),
      request: (overrides = {}) => tracker.holdRequest(createEvent('PermissionRequest', overrides))!,
      write(...lines: object[]) {
        appendFileSync(path, toJsonl(...lines))
        tracker.handleTranscriptChange(path, id)
      },
      register(status: string, overrides = {}) {
        mkdirSync(join(claudeConfig, 'sessions'), { recursive: true })
        const entry = { pid, sessionId: id, cwd: '/work/shop', status, statusUpdatedAt: clock.now, ...overrides }
        writeFileSync(entryPath, JSON.stringify(entry))
        tracker.handleRegistryChange(entryPath)
      },
      kill: () => exitedPids.add(pid),
    }
  }
  const advanceClock = (milliseconds: number) => {
    clock.now += milliseconds
    tracker.recheck()
  }
  return { tracker, clock, finishedIds, createSession, advanceClock }
}

const createBashCall = (command: string, id?: string) => ({
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id: id,
})

test('sessions sort by urgency and then recency; old ones and those of Bori are left out', async () => {
  const { tracker, createSession, clock } = createFixture()
  const writeEndedSession = (id: string, ageMs: number, lineKind: 'reply' | 'apiError' = 'reply') => {
    const { line, write, path } = createSession(id)
    write(line.prompt('go', clock.now - ageMs - 1), line[lineKind]('text', clock.now - ageMs))
    utimesSync(path, new Date(clock.now - ageMs), new Date(clock.now - ageMs))
  }
  writeEndedSession('failed', 1, 'apiError')
  writeEndedSession('earlier', 9 * MINUTE_MS)
  writeEndedSession('later', MINUTE_MS)
  writeEndedSession('own', 1)
  writeEndedSession('yesterday', 25 * 60 * MINUTE_MS)
  writeEndedSession('old-but-open', 50 * 60 * MINUTE_MS)
  createSession('old-but-open', 3).register('idle')
  createSession('busy', 1).register('busy')
  createSession('asking', 2).register('waiting')
  createSession('pre-warmed', 666).register('idle')
  await tracker.scan()
  expect(
    tracker
      .listSessions()
      .sort(compareSessions)
      .map(({ id }) => id),
  ).toEqual(['asking', 'busy', 'later', 'earlier', 'old-but-open', 'failed'])
})

describe('a transcript alone', () => {
  test('fills the card from the ends of a large file', () => {
    const { line, write, card } = createFixture().createSession('a')
    const moved = createLineFactory('a', { cwd: '/work/shop/src', gitBranch: 'fix/로그인' })
    write(
      line.prompt('첫\n질문 \x1b[31m'),
      line.blob(3_000_000),
      moved.prompt('next'),
      moved.toolUse('t1', 'Bash', { command: 'npm test' }),
      line.attachment(200_000),
    )
    expect(card()).toMatchObject({ title: '첫 질문 [31m', cwd: '/work/shop', project: 'shop', branch: 'fix/로그인' })
    expect(card()).toMatchObject({ status: 'working', contextTokens: 50_000, tool: { detail: 'npm test' } })
    write(
      line.customTitle('Mine'),
      line.title('Made'),
      line.toolResult('t1', '한'.repeat(3_500_000)),
      line.reply('## All\n**pass**'),
    )
    expect(card()).toMatchObject({ title: 'Mine', status: 'done', reply: 'All pass', tool: undefined })
  })

  test('gives a title written long before its last turn, and prefers one that the user gave', () => {
    const { createSession } = createFixture()
    const [far, named] = [createSession('far'), createSession('named')] as const
    const turn = [far.line.prompt('no Title'), far.line.reply('ok')]
    far.write(far.line.blob(90_000), far.line.title('Old'), far.line.title('Far'), far.line.blob(600_000), ...turn)
    named.write(named.line.customTitle('Mine'), named.line.title('Made'), ...turn)
    expect([far.card()?.title, named.card()?.title]).toEqual(['Far', 'Mine'])
  })

  test('is reread when it is truncated or replaced', () => {
    const { createSession, tracker } = createFixture()
    const { line, write, card, path } = createSession('a')
    write(line.title('Old'), line.prompt('one'), line.reply('two'))
    writeFileSync(path, toJsonl(line.prompt('New'), line.blob(5_000), line.interrupted()))
    tracker.handleTranscriptChange(path, 'a')
    expect(card()).toMatchObject({ title: 'New', status: 'aborted' })
  })

  test('does not become working on a local command, and waits on a question', () => {
    const { line, write, status } = createFixture().createSession('a')
    write(line.prompt('one'), line.reply('two'), line.user('<command-name>/model</command-name>', Date.now()))
    expect(status()).toBe('done')
    write(line.prompt('ask me'), line.toolUse('t1', 'AskUserQuestion', {}))
    expect(status()).toBe('waiting_permission')
  })
})

test("a connector's tool is named without its prefix", () => {
  const { line, write, card } = createFixture().createSession('a')
  write(line.prompt('go'), line.toolUse('t1', 'mcp__github__create_issue', {}))
  expect(card()?.tool?.name).toBe('github · create_issue')
})

test('Esc before any output ends as aborted, and a normal ending is never reported as aborted', () => {
  const { createSession, advanceClock, clock, finishedIds } = createFixture()
  const [escaped, normal] = [createSession('escaped', 1), createSession('normal', 2)] as const
  for (const testSession of [escaped, normal]) testSession.write(testSession.line.prompt('go', clock.now))
  advanceClock(100)
  for (const testSession of [escaped, normal]) testSession.register('idle')
  expect(normal.status()).toBe('working')
  normal.write(normal.line.reply('here', clock.now))
  advanceClock(2_000)
  expect([escaped.status(), normal.status()]).toEqual(['aborted', 'done'])
  normal.register('busy')
  normal.register('idle')
  expect(finishedIds).toEqual(['normal'])
})

test('with a shell running in the background, Esc before any output still ends the turn', () => {
  const { createSession, advanceClock, clock } = createFixture()
  const { line, write, register, status } = createSession('a')
  write(line.prompt('go', clock.now))
  register('shell')
  advanceClock(2_000)
  expect(status()).toBe('aborted')
})

test("the agents view's standby process is not listed, and one moved to the background is listed once", () => {
  const { createSession, tracker } = createFixture()
  const [parked, moved, spare] = [
    createSession('parked', 1),
    createSession('moved', 2),
    createSession('spare', 3),
  ] as const
  for (const { line, write } of [parked, moved]) write(line.prompt('go'), line.reply('ok'))
  parked.register('idle', { parkedJobId: 'job' })
  moved.register('idle', { jobId: 'job' })
  spare.register('idle', { jobId: 'next', spare: true })
  spare.hook('SessionStart')
  expect(tracker.listSessions().map(({ id }) => id)).toEqual(['moved'])
  parked.register('idle')
  spare.register('busy', { jobId: 'next', spare: true })
  expect(tracker.listSessions()).toHaveLength(3)
})

test("a container's pid is not probed, so its status comes from its transcript", () => {
  const { line, write, register, kill, card } = createFixture().createSession('a')
  kill()
  write(line.prompt('go'))
  register('busy', { pidDomain: 'linux:abc:pid:[1]' })
  expect(card()).toMatchObject({ status: 'working', live: false })
})

test('an open menu is not a request, and /clear ends the session it leaves', () => {
  const { createSession, clock } = createFixture()
  const first = createSession('first')
  first.write(first.line.prompt('go', clock.now - 9), first.line.reply('ok', clock.now - 5))
  first.register('waiting', { waitingFor: 'dialog open' })
  expect(first.card()).toMatchObject({ status: 'done', live: true })
  createSession('second').register('idle')
  expect([first.card()?.live, createSession('second').card()?.live]).toEqual([false, true])
})

test('identical parallel requests are tracked separately, whichever way each is answered', () => {
  const { createSession, advanceClock } = createFixture()
  const { hook, request, register, status } = createSession('a')
  for (const id of ['t1', 't2', 't3']) hook('PreToolUse', createBashCall('make', id))
  const requests = [1, 2, 3].map(() => request(createBashCall('make')))
  const getAbortedFlags = () => requests.map(({ signal }) => signal.aborted)
  requests[2]!.release('answered')
  advanceClock(10)
  register('busy')
  register('waiting')
  hook('PostToolUse', createBashCall('make', 't1'))
  advanceClock(MINUTE_MS)
  expect(getAbortedFlags()).toEqual([false, false, false])
  hook('PostToolUse', createBashCall('make', 't2'))
  expect([getAbortedFlags(), status()]).toEqual([[true, false, false], 'waiting_permission'])
})

test("a subagent's request outlives its parent's turn, and a late Stop does not end the next turn", () => {
  const { hook, request, status } = createFixture().createSession('a')
  hook('UserPromptSubmit')
  const { signal } = request({ ...createBashCall('make'), agent_id: 'helper' })
  hook('UserPromptSubmit', { prompt_id: 'p2' })
  hook('Stop')
  expect([signal.aborted, status()]).toEqual([false, 'waiting_permission'])
  hook('SubagentStop', { agent_id: 'helper' })
  expect([signal.aborted, status()]).toEqual([true, 'working'])
})

test.runIf(process.platform === 'linux')('a pid that now belongs to another process counts as dead', () => {
  expect(isRunning({ pid: process.pid, procStart: readProcStat(process.pid)?.startTick })).toBe(true)
  expect(isRunning({ pid: process.pid, procStart: '1' })).toBe(false)
})

const EXPECTED_STATUSES = {
  yes: 'done',
  'allowed in the bubble': 'done',
  no: 'aborted',
  'esc before output': 'aborted',
  'api error': 'aborted',
  'kill -9': 'aborted',
  'terminal closed': 'aborted',
} as const

test('however hooks are shuffled and dropped, and whichever source is missing, every session reaches a final status', async () => {
  const delivery = fc.iterator(fc.option(fc.constantFrom(0, 0, 0, 30, 150, 900, 3_000), { freq: 4 }), {
    minLength: Infinity,
  })
  const endings = fc.array(fc.constantFrom(...Object.keys(EXPECTED_STATUSES)), { minLength: 1, maxLength: 3 })
  const missing = fc.constantFrom('nothing', 'hooks', 'registry', 'transcript')
  await fc.assert(
    fc.property(endings, missing, delivery, (turns, missingInput, delays) => {
      const { createSession, clock, advanceClock, finishedIds } = createFixture()
      const testSession = createSession('a')
      const steps: [number, () => unknown][] = []
      const heldRequests: ReturnType<typeof testSession.request>[] = []
      let at = clock.now
      const scheduleHook = (step: () => unknown) => {
        const delay = delays.next().value
        if (missingInput !== 'hooks' && delay !== null) steps.push([at + delay, step])
      }
      const write = (...lines: object[]) =>
        missingInput !== 'transcript' && steps.push([at + 400, () => testSession.write(...lines)])
      const register = (status: string) =>
        missingInput !== 'registry' && steps.push([at + 40, () => testSession.register(status)])
      let lastEnding = ''
      for (const [index, ending] of turns.entries()) {
        lastEnding = ending
        const turn = { prompt_id: `p${index}` }
        const call = { ...turn, ...createBashCall('make', `t${index}`) }
        const line = createLineFactory('a', { promptId: turn.prompt_id })
        const hook = (name: string, overrides: object = turn) => scheduleHook(() => testSession.hook(name, overrides))
        const requestsPermission = ending !== 'esc before output' && ending !== 'api error'
        let request: (typeof heldRequests)[number] | undefined
        at += 500
        hook('UserPromptSubmit')
        write(line.prompt('go', at))
        register('busy')
        at += 200
        if (requestsPermission) {
          hook('PreToolUse', call)
          scheduleHook(() => {
            request = testSession.request(call)
            heldRequests.push(request)
          })
          write(line.toolUse(`t${index}`, 'Bash', call.tool_input, at))
          register('waiting')
        }
        at += 1_000
        if (ending === 'kill -9' || ending === 'terminal closed') {
          if (ending === 'terminal closed') hook('SessionEnd')
          steps.push([at, testSession.kill])
          break
        }
        if (EXPECTED_STATUSES[ending as keyof typeof EXPECTED_STATUSES] === 'done') {
          const answer = () => request && heldRequests.splice(heldRequests.indexOf(request), 1)[0]!.release('answered')
          if (ending !== 'yes') steps.push([at, answer])
          register('busy')
          hook('PostToolUse', call)
          write(line.toolStarted(`t${index}`, at), line.toolResult(`t${index}`, 'ok', at))
          at += 200
          hook('Stop')
          write(line.reply('made', at), line.turnEnded(at))
        } else {
          hook(ending === 'api error' ? 'StopFailure' : 'Interrupt')
          if (ending === 'no') write(line.toolResult(`t${index}`, 'no', at), line.interrupted(at))
          if (ending === 'api error') write(line.apiError('500', at), line.turnEnded(at))
        }
        register('idle')
      }
      for (const [time, step] of steps.sort((a, b) => a[0] - b[0])) {
        advanceClock(time - clock.now)
        step()
      }
      // Without the registry, an end with no transcript line and a lost hook is detected only by timeout.
      const leavesNoTrace =
        missingInput === 'registry' && !['yes', 'allowed in the bubble', 'no', 'api error'].includes(lastEnding)
      advanceClock(leavesNoTrace ? 61 * MINUTE_MS : 11_000)
      expect(heldRequests.filter(({ signal }) => !signal.aborted)).toEqual([])
      if (missingInput === 'transcript') expect(['done', 'aborted', undefined]).toContain(testSession.status())
      else expect(testSession.status()).toBe(EXPECTED_STATUSES[lastEnding as keyof typeof EXPECTED_STATUSES])
      // Without a transcript, a turn whose hooks all arrive after its end is indistinguishable from a new turn.
      if (missingInput !== 'transcript') expect(finishedIds.length).toBeLessThanOrEqual(turns.length)
    }),
    { seed: 7, numRuns: 400 },
  )
})

describe('a session is finished only when nothing of its turn runs', () => {
  test('a slow Stop hook that continues the turn', () => {
    const { createSession, clock, advanceClock, finishedIds } = createFixture()
    const { line, write, register, hook, status } = createSession('a')
    register('busy')
    write(line.prompt('go', clock.now), line.reply('First', clock.now + 1))
    hook('Stop', { last_assistant_message: 'First' })
    advanceClock(5 * MINUTE_MS)
    expect(status()).toBe('working')
    write(line.user('Stop hook feedback', clock.now, { isMeta: true }), line.reply('Second', clock.now))
    advanceClock(MINUTE_MS)
    expect([status(), finishedIds]).toEqual(['working', []])
    register('idle')
    expect([status(), finishedIds]).toEqual(['done', ['a']])
  })

  test.for(['hooks', 'transcript', 'all inputs'])('a workflow, as seen by %s', (inputs) => {
    const { createSession, clock, advanceClock, finishedIds } = createFixture()
    const { line, write, register, hook, status } = createSession('a')
    if (inputs === 'all inputs') register('busy')
    if (inputs !== 'transcript') hook('Stop', { background_tasks: [{ type: 'workflow', status: 'running' }] })
    const turnEnded = { ...line.turnEnded(clock.now + 2), pendingWorkflowCount: 1 }
    if (inputs !== 'hooks') write(line.prompt('go', clock.now), line.reply('Launched', clock.now + 1), turnEnded)
    advanceClock(5 * MINUTE_MS)
    // The registry is idle for an instant between the end of the workflow and the turn that reports it.
    if (inputs === 'all inputs') register('idle')
    expect([status(), finishedIds]).toEqual(['working', []])
  })

  test('a fork, whose transcript ends with a notice that starts no turn', () => {
    const { createSession, clock, advanceClock, finishedIds } = createFixture()
    const { line, write, register, status } = createSession('a')
    register('busy')
    write(line.prompt('go', clock.now), line.reply('ok', clock.now), line.turnEnded(clock.now))
    register('idle')
    const notice = { promptSource: 'system', queueTranscriptOnly: true }
    write({ ...line.user('<task-notification><fork-source>', clock.now + 100, notice), promptId: 'p2' })
    advanceClock(20 * MINUTE_MS)
    expect([status(), finishedIds]).toEqual(['done', ['a']])
  })
})

test('a summary is the title only if its leaf is in the same transcript', () => {
  const { createSession } = createFixture()
  const createSummary = (summary: string, leafUuid: string) => ({ type: 'summary', summary, leafUuid })
  const { line, write, card } = createSession('a')
  write(createSummary('Another session', 'elsewhere'), line.prompt('fix the cart'), line.blob(300_000))
  write({ ...line.reply('Fixed.'), uuid: 'leaf' })
  expect(card()?.title).toBe('fix the cart')
  write(createSummary('Cart fix', 'leaf'), createSummary('A third session', 'unknown'))
  expect(card()?.title).toBe('Cart fix')
})
