import { execFileSync } from 'node:child_process'
import {
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { structuredPatch } from 'diff'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runProgram } from '../../src/platform/child-process.ts'
import { CHANGE_GROUPS } from '../../src/protocol/session-activity.ts'
import { ActivityLog } from '../../src/session/agents/claude/activity/log.ts'
import { ActivityReader } from '../../src/session/agents/claude/activity/reader.ts'
import { listTranscripts } from '../../src/session/agents/claude/transcripts/files.ts'
import { WorkingTree } from '../../src/session/working-tree.ts'
import { ENTER, openTerminal } from '../agents/kit/terminal.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createLineFactory } from './lines.ts'

const TEXT = Array.from({ length: 20 }, (_, index) => `\tline ${index}\n`).join('')
const COMMIT = 'git add -A && git -c user.name=test -c user.email=test@example.com commit -qm change'
/** Exceeds a tick of the clock that dates files. */
const CLOCK_GAP_MS = 40

const runShell = (cwd: string, command: string) =>
  execFileSync('sh', ['-c', command], { cwd, env: { PATH: '/usr/bin:/bin', HOME: cwd } })

/** Formats each file as `GROUP PATH +ADDED -REMOVED FLAGS`. */
function formatChanges(log: ActivityLog, cwd: string) {
  const { changes } = log.getActivity(cwd, 0)
  expect(changes.isIncomplete).toBe(false)
  return CHANGE_GROUPS.flatMap((group) =>
    changes[group].items.map(({ path, addedCount, removedCount, ...flags }) =>
      [group, path, `+${addedCount}`, `-${removedCount}`, ...Object.keys(flags).filter((name) => flags[name])].join(
        ' ',
      ),
    ),
  ).sort()
}

/** Starts a recorded session in a directory that has `a` to `e` and was prepared by the shell command `setup`. */
async function startSession(setup = `git init -q && ${COMMIT}`) {
  const cwd = realpathSync(createTemporaryDirectory())
  for (const name of 'abcde') writeFileSync(join(cwd, name), TEXT)
  runShell(cwd, setup)
  await sleep(CLOCK_GAP_MS)
  const line = createLineFactory('s')
  const log = new ActivityLog()
  log.addLine(line.prompt('start'))
  let callCount = 0
  async function recordCall(name: string, input: object, run: () => object | undefined, text = 'ok') {
    const id = `t${++callCount}`
    await sleep(CLOCK_GAP_MS)
    log.addLine(line.toolUse(id, name, input))
    log.addLine({ toolUseResult: run(), ...line.toolResult(id, text) })
    await sleep(CLOCK_GAP_MS)
  }
  return {
    cwd,
    log,
    recordCall,
    listChanges: () => formatChanges(log, cwd),
    runAsUser: (command: string) => runShell(cwd, command),
    runCommand: (command: string) => recordCall('Bash', { command }, () => void runShell(cwd, command)),
    editFile(name: string, oldText: string, newText: string) {
      const file_path = join(cwd, name)
      return recordCall('Edit', { file_path }, () => {
        const before = readFileSync(file_path, 'utf8')
        const after = before.replace(oldText, newText)
        writeFileSync(file_path, after)
        const [oldLines, newLines] = [before, after].map((text) => text.replaceAll('\t', '  '))
        return { structuredPatch: structuredPatch('', '', oldLines!, newLines!, '', '', { context: 3 }).hunks }
      })
    },
  }
}

test("a command's changes are listed apart from the session's edits and from everyone else's", async () => {
  const session = await startSession(`git init -q && echo 'build' > .gitignore && ${COMMIT} && echo earlier >> e`)
  await session.editFile('a', 'line 2', 'edited')
  await session.runCommand(
    "sed -i 's/line 15/sed/' a b && touch d && mkdir src && echo new > 'src/새 file' && printf '\\0' > image && echo x > build",
  )
  session.runAsUser('echo user >> c')
  const expected = [
    'commands a +1 -1',
    'commands b +1 -1',
    'commands image +0 -0 isNew lacksDiff',
    'commands src/새 file +1 -0 isNew',
    'edits a +1 -1',
    'other c +1 -0',
  ]
  expect(session.listChanges()).toEqual(expected)
  const listAdded = (group) =>
    session.log.getFileChanges(session.cwd, 0, group, 'a').lines.filter(({ change }) => change === 'added')
  expect([listAdded('edits'), listAdded('commands')]).toMatchObject([
    [{ text: '  edited', newNumber: 3 }],
    [{ text: '  sed' }],
  ])

  await session.runCommand(`rm d && ${COMMIT}`)
  expect(session.listChanges()).toEqual([...expected, 'other d +0 -20 isDeleted'].sort())
})

test('an undone edit disappears, an overwritten one is marked, and a line that the user adds is not counted', async () => {
  const session = await startSession()
  for (const name of 'abc') await session.editFile(name, 'line 9', 'first')
  await session.editFile('a', 'first', 'second')
  session.runAsUser("git checkout -q a && sed -i 's/first/user/' b && sed -i '1i user' c")
  expect(session.listChanges()).toEqual(['edits b +1 -1 isOutdated', 'edits c +1 -1'])
  await session.editFile('a', 'line 9', 'third\nfourth')
  expect(session.listChanges()).toContain('edits a +2 -1')
})

test('a byte order mark and CRLF are not changes', async () => {
  const session = await startSession(`git init -q && ${COMMIT} && sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' a`)
  await session.editFile('a', 'line 1', 'edited')
  await session.runCommand('touch a')
  expect(session.listChanges()).toEqual(['edits a +1 -1'])
})

test('a file whose earlier text is unknown is not counted as added lines', async () => {
  const session = await startSession('true')
  const file_path = join(session.cwd, 'a')
  await session.recordCall('Write', { file_path, content: 'new\n' }, () => void writeFileSync(file_path, 'new\n'))
  await session.runCommand('echo more >> b')
  expect(session.listChanges()).toEqual(['commands b +0 -0 lacksDiff', 'edits a +0 -0 lacksDiff'])
})

test('a repository that the session creates has only new files', async () => {
  const session = await startSession('rm a b c d e')
  await session.runCommand(`git init -q && echo new > a && export GIT_COMMITTER_DATE=2099-01-01T00:00 && ${COMMIT}`)
  expect(session.listChanges()).toEqual(['commands a +1 -0 isNew'])
})

test("no program of the repository's runs, and no file in it is written", async () => {
  const markerPath = join(createTemporaryDirectory(), 'ran')
  const keys = ['core.fsmonitor', 'filter.x.clean', 'filter.x.smudge', 'diff.x.textconv', 'diff.external', 'core.pager']
  const configure = keys.map((key) => `git config ${key} 'touch ${markerPath}; cat'`).join(' && ')
  const session = await startSession(
    `git init -q && printf 'a filter=x\\n* diff=x' > .gitattributes && ${COMMIT} && git update-index --split-index && ${configure}`,
  )
  mkdirSync(join(session.cwd, '.git/hooks'), { recursive: true })
  for (const name of ['post-index-change', 'reference-transaction'])
    writeFileSync(join(session.cwd, '.git/hooks', name), `#!/bin/sh\ntouch ${markerPath}`, { mode: 0o755 })
  await session.runCommand('echo more | tee -a a b')
  const readTimestamps = () =>
    globSync('{.,.git}/**', { cwd: session.cwd }).map((name) => [name, statSync(join(session.cwd, name)).ctimeMs])
  const timestamps = readTimestamps()
  expect(session.listChanges()).toEqual(['commands a +0 -0 lacksDiff', 'commands b +1 -0'])
  expect([existsSync(markerPath), readTimestamps()]).toEqual([false, timestamps])
})

test('a repository that Git rejects is reported as incomplete', async () => {
  const session = await startSession('echo damaged > .git')
  await session.runCommand('echo more >> a')
  expect(session.log.getActivity(session.cwd, 0).changes.isIncomplete).toBe(true)
})

test('an untracked file is not new after an edit and a write by rename', async () => {
  const session = await startSession(`git init -q && ${COMMIT} && cp a notes`)
  await session.editFile('notes', 'line 2', 'edited')
  await session.runCommand("sed -i 's/line 15/sed/' notes")
  expect(session.listChanges()).toEqual(['commands notes +0 -0 lacksDiff', 'edits notes +1 -1'])
})

test('a deletion is attributed to a command only if Claude Code reports it', async () => {
  const session = await startSession(`git init -q && ${COMMIT} && rm a`)
  await session.runCommand('true')
  expect(session.listChanges()).toEqual([])
  await session.recordCall('Bash', { command: 'rm b' }, () => {
    session.runAsUser('rm b')
    return { bashEditDiff: { changedFiles: [join(session.cwd, 'b')] } }
  })
  session.runAsUser('rm c')
  await session.runCommand('touch new')
  expect(session.listChanges()).toEqual([
    'commands b +0 -20 isDeleted',
    'commands new +0 -0 isNew',
    'other c +0 -20 isDeleted',
  ])
})

test('an edit is listed once if cwd is a symbolic link', async () => {
  const session = await startSession()
  const linkPath = join(createTemporaryDirectory(), 'link')
  symlinkSync(session.cwd, linkPath)
  const input = { file_path: join(linkPath, 'new'), content: 'new\n' }
  await session.recordCall('Write', input, () => void writeFileSync(input.file_path, input.content), 'File created')
  await session.runCommand('echo more >> b')
  expect(formatChanges(session.log, linkPath)).toEqual(['commands b +1 -0', 'edits new +1 -0 isNew'])
})

test('changes in a submodule and in a nested repository are listed, or reported as incomplete', async () => {
  const createRepository = (name: string) => `git init -q ${name} && (cd ${name} && echo ${name} > f && ${COMMIT})`
  const session = await startSession(
    `git init -q && ${createRepository('module')} && (${COMMIT}) 2>&1 && echo module > .gitignore && ${createRepository('nested')}`,
  )
  await session.runCommand('echo more | tee -a a module/f nested/f nested/new')
  expect(session.listChanges()).toEqual([
    'commands a +1 -0',
    'commands module/f +1 -0',
    'commands nested/f +1 -0',
    'commands nested/new +1 -0 isNew',
  ])
  await session.runCommand('echo [ > nested/.git/config')
  expect(session.log.getActivity(session.cwd, 0).changes).toMatchObject({
    isIncomplete: true,
    commands: { totalCount: 2 },
  })
})

test('a listing that timed out is retried only after a backoff', async () => {
  const session = await startSession()
  onTestFinished(() => void vi.restoreAllMocks())
  let now = performance.now()
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  const listTouchedFiles = vi.spyOn(WorkingTree.prototype, 'listTouchedFiles').mockImplementationOnce(() => {
    now += 20_000
    throw new Error('ETIMEDOUT')
  })
  for (const name of 'ab') {
    await session.runCommand(`echo more >> ${name}`)
    expect(session.log.getActivity(session.cwd, 0).changes.isIncomplete).toBe(true)
  }
  expect(listTouchedFiles).toHaveBeenCalledOnce()
  now += 200_000
  expect(session.listChanges()).toEqual(['commands a +1 -0', 'commands b +1 -0'])
})

test("a repository at the home directory is listed only below the session's directory", async () => {
  const session = await startSession(
    `git init -q && mkdir config scratch && cp a config && ${COMMIT} && echo '*' > .gitignore`,
  )
  vi.stubEnv('HOME', session.cwd)
  onTestFinished(() => void vi.unstubAllEnvs())
  await session.runCommand('echo more | tee -a b config/a scratch/notes')
  expect(formatChanges(session.log, join(session.cwd, 'config'))).toEqual(['commands a +1 -0'])
  expect(formatChanges(session.log, join(session.cwd, 'scratch'))).toEqual(['commands notes +0 -0 lacksDiff'])
  expect(session.log.getActivity(session.cwd, 0).changes.isIncomplete).toBe(true)
})

test('a file too large for a diff is listed only if its content changed', async () => {
  const session = await startSession(`git init -q && truncate -s 3M a b && ${COMMIT}`)
  await session.runCommand('chmod 600 a && printf x | dd of=b conv=notrunc status=none')
  expect(session.listChanges()).toEqual(['commands b +0 -0 lacksDiff'])
})

test("the real /rewind removes its turn's edits, and a subagent's overwrite counts only the lines that differ", async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  const cwd = sandbox.createTrustedProject('shop')
  const [file_path, newPath] = [join(cwd, 'a'), join(cwd, 'new')]
  writeFileSync(file_path, TEXT)
  const subagentCalls = [
    { name: 'Read', input: { file_path } },
    { name: 'Write', input: { file_path, content: TEXT.replace('line 2', 'subagent') } },
    { name: 'Edit', input: { file_path, old_string: 'ine 19', new_string: 'ast' } },
  ]
  sandbox.model.script = ({ text, body }) => {
    if (text === 'delegate')
      return {
        tools: [
          { name: 'Agent', input: { description: 'Edit', prompt: 'overwrite', subagent_type: 'general-purpose' } },
        ],
      }
    if (text === 'edit')
      return {
        tools: [
          { name: 'Edit', input: { file_path, old_string: 'line 9', new_string: 'x' } },
          { name: 'Write', input: { file_path: newPath, content: 'new' } },
        ],
      }
    if (text === 'read') return { tools: [{ name: 'Read', input: { file_path } }] }
    const isSubagent = JSON.stringify(body.messages[0]).includes('"overwrite')
    return isSubagent && subagentCalls.length > 0 ? { tools: subagentCalls.splice(0, 1) } : 'Finished.'
  }
  const reader = new ActivityReader()
  const listChanges = () => formatChanges(reader.readLog(listTranscripts(sandbox.paths.claudeConfig)[0]!.path), cwd)
  // Only a run without a terminal omits the structured results of its subagents.
  await runProgram(sandbox.env.BORI_CLAUDE!, ['-p', '--permission-mode', 'acceptEdits', 'delegate'], {
    cwd,
    env: sandbox.env,
  })
  expect(listChanges()).toEqual(['edits a +2 -2'])

  const { sessionId } = listTranscripts(sandbox.paths.claudeConfig)[0]!
  const terminal = openTerminal(sandbox, `"$BORI_CLAUDE" --permission-mode acceptEdits --resume ${sessionId} read`, cwd)
  const isShown = (text: string) => terminal.readScreen().includes(text)
  await terminal.waitFor('the reply', () => /❯ read.*Finished/s.test(terminal.readScreen()))
  terminal.write('edit')
  await terminal.pressUntil(ENTER, () => existsSync(newPath))
  await terminal.waitFor('the reply', () => /❯ edit.*Finished/s.test(terminal.readScreen()))
  await expect.poll(listChanges).toEqual(['edits a +3 -3', 'edits new +1 -0 isNew'])
  terminal.write('/rewind')
  await terminal.pressUntil(ENTER, () => isShown('(current)'))
  await terminal.pressUntil('\x1b[A', () => !/❯ \(current\)/.test(terminal.readScreen()), 10_000)
  await terminal.pressUntil(ENTER, () => !existsSync(newPath))
  await expect.poll(listChanges).toEqual(['edits a +2 -2'])
})
