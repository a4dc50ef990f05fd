import { utimesSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { scanInbox } from '../src/phone/inbox/scan.ts'
import { listTranscripts } from '../src/session/agents/claude/transcripts/files.ts'
import { startAdbServer } from '../tests/android/adb-server.ts'
import { FakePhone } from '../tests/android/fake-phone.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { writeMessagesDatabase } from '../tests/phone/inbox-fixtures.ts'
import { createLineFactory, writeSession } from '../tests/sessions/lines.ts'
import { addSession } from './agents/stand-ins.ts'
import { writeConversations } from './conversations/corpus.ts'
import { createAndroidInbox } from './phone/android-inbox.ts'
import { generateInbox } from './phone/inbox.ts'
import { writeLedger } from './phone/ledger.ts'
import { type BenchmarkRow, collectSamples, measureMs } from './report.ts'
import { createEditLines, writeTranscripts } from './sessions/corpus.ts'
import { createStallProbe, createStallRow } from './stalls.ts'

const USUAL_SIZES = { transcripts: 2_000, recent: 50, sessions: 5, files: 50, calls: 200, messages: 8_816, chats: 20 }
const LARGE_SIZES = {
  transcripts: 20_000,
  recent: 500,
  sessions: 50,
  files: 500,
  calls: 2_000,
  messages: 88_161,
  chats: 200,
}
const AGENT_IDS = ['gemini', 'opencode', 'copilot', 'claude'] as const
const SAMPLE_COUNT = 2

type Sizes = typeof USUAL_SIZES

/** Writes every kind of data into one home, and returns the ids of Claude Code's open sessions. */
async function writeData(sandbox: Sandbox, sizes: Sizes): Promise<string[]> {
  const { claudeConfig, home } = sandbox.paths
  // Old transcripts are never opened, so they can be empty.
  writeTranscripts(claudeConfig, sizes.transcripts - sizes.recent, 0)
  const lastWeek = new Date(Date.now() - 7 * 86_400_000)
  for (const { path } of listTranscripts(claudeConfig)) utimesSync(path, lastWeek, lastWeek)
  writeTranscripts(claudeConfig, sizes.recent, 50_000)
  const ids: string[] = []
  for (let index = 0; index < sizes.sessions; index++) {
    // Claude Code's sessions are the newest, so that the first page of the list has them.
    const agentId = AGENT_IDS[Math.floor((index * AGENT_IDS.length) / sizes.sessions)]!
    const { id } = addSession(sandbox, agentId, true)
    if (agentId === 'claude') ids.unshift(id)
  }
  const title = createLineFactory(ids[0]!).title('Many files')
  writeSession(claudeConfig, ids[0]!, [...createEditLines(ids[0]!, sizes.files), title])
  writeConversations(home, sizes.chats)
  const file = writeMessagesDatabase(`${sandbox.root}/chat.db`, generateInbox(USUAL_SIZES.messages))
  writeLedger(home, await scanInbox({ file }, Date.now()), sizes.calls)
  const phone = new FakePhone()
  phone.inbox = createAndroidInbox(sizes.messages)
  await (await startAdbServer(sandbox)).plugIn(phone)
  return ids
}

async function measureSizes(sandbox: Sandbox, sizes: Sizes): Promise<BenchmarkRow[]> {
  const sessionIds = await writeData(sandbox, sizes)
  const { env, measureStall } = createStallProbe(sandbox)
  const panel = await (await startDesktop(sandbox, { env })).openPanel()
  panel.setDefaultTimeout(60_000)
  await sleep(3000)
  const showPage = (name: string) =>
    panel.getByRole('navigation').getByRole('button', { name, exact: true }).dispatchEvent('click')
  const runCommand = async (...args: string[]) => {
    const { code, stderr } = await runBori(sandbox, args)
    if (code !== 0) throw new Error(stderr)
  }
  const rows: BenchmarkRow[] = []

  /** Adds a row for each of `actions`, which run in order, and one for the longest stall during all of them. */
  async function measureFeature(count: number, subject: string, actions: Record<string, () => Promise<unknown>>) {
    const label = `${count.toLocaleString('en')} ${subject}`
    const actionRows = Object.keys(actions).map((name) => ({
      label: `${label}: ${name}`,
      unit: 'ms',
      samples: [] as number[],
    }))
    const stalls = await collectSamples(SAMPLE_COUNT, async () => {
      await showPage('Settings')
      await sleep(300)
      return measureStall(async () => {
        for (const [index, action] of Object.values(actions).entries())
          actionRows[index]!.samples.push(await measureMs(action))
      })
    })
    rows.push(...actionRows, createStallRow(label, stalls))
  }

  await measureFeature(sizes.transcripts, `transcripts, ${sizes.recent} of them recent`, {
    '`bori sessions`': () => runCommand('sessions', '--json'),
    'opening the Sessions page': () =>
      showPage('Sessions').then(() => panel.locator('button.session').nth(4).waitFor()),
  })
  await measureFeature(sizes.sessions, 'working sessions of four agents', {
    'each of Claude Code writes → the Sessions page shows it': async () => {
      await showPage('Sessions')
      const command = `make ${Date.now()}`
      for (const id of sessionIds)
        writeSession(sandbox.paths.claudeConfig, id, [createLineFactory(id).toolUse(command, 'Bash', { command })])
      await panel.getByText(command).first().waitFor()
    },
    '`bori sessions`': () => runCommand('sessions', '--json'),
  })
  await measureFeature(sizes.files, 'changed files', {
    'opening the session and its Changes tab': async () => {
      await showPage('Sessions')
      await panel.locator('button.session', { hasText: 'Many files' }).dispatchEvent('click')
      await panel.getByRole('tab', { name: `Changes ${sizes.files}` }).dispatchEvent('click')
      await panel
        .locator('summary', { hasText: /file\d+\.ts/ })
        .first()
        .waitFor()
    },
  })
  await measureFeature(sizes.calls, 'calls in the ledger', {
    'opening the Ads page': () => showPage('Ads').then(() => panel.locator('bori-ads li').first().waitFor()),
    '`bori ads ledger`': () => runCommand('ads', 'ledger', '--json'),
  })
  await measureFeature(sizes.messages, 'messages on the stand-in Android phone', {
    'a scan on the Ads page': async () => {
      await showPage('Ads')
      await panel.getByRole('button', { name: 'Scan Android phone' }).dispatchEvent('click')
      for (const state of ['attached', 'detached'] as const) await panel.locator('bori-ads .spin').waitFor({ state })
      await panel.getByRole('heading', { name: /active senders/ }).waitFor()
    },
    '`bori ads scan --android`': () => runCommand('ads', 'scan', '--android', '--json'),
  })
  await measureFeature(sizes.chats, 'conversations', {
    'opening the list and switching': async () => {
      await showPage('Chat')
      await panel.locator('button.title').dispatchEvent('click')
      await panel.locator('bori-conversations button.select', { hasText: 'Topic 7.' }).dispatchEvent('click')
      await panel.locator('.item[data-id=r99] strong', { hasText: 'topic 7' }).waitFor()
    },
    '`bori ask --new`': () => runCommand('ask', '--new', 'hello'),
  })
  return rows
}

/** Times each feature through the window and the CLI, at its usual size and at ten times that. */
export default async function (): Promise<BenchmarkRow[]> {
  const rows: BenchmarkRow[] = []
  for (const sizes of [USUAL_SIZES, LARGE_SIZES]) {
    const sandbox = await createSandbox()
    rows.push(...(await measureSizes(sandbox, sizes).finally(() => sandbox.close())))
  }
  return rows
}
