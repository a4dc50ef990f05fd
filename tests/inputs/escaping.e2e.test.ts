import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { createTranscript } from '../history/fixtures.ts'
import { runBori } from '../kit/bori.ts'
import { startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createSolidImage, writePack } from '../pet/packs.ts'
import { createBackupXml, createSmsXml } from '../phone/inbox-fixtures.ts'
import { isHookListenerReady, sendHook } from '../sessions/hook-command.ts'
import { writeSession } from '../sessions/lines.ts'
import { HOSTILE_MARKUP, HOSTILE_TEXT } from './hostile.ts'

const sandbox = await createSandbox()
const { home, claudeConfig } = sandbox.paths
const directory = sandbox.createDirectory(HOSTILE_TEXT)
const inbox = join(directory, `${HOSTILE_TEXT}.xml`)
const session = createTranscript(claudeConfig, 'a', { cwd: directory, gitBranch: HOSTILE_TEXT })
const pageErrors: string[] = []
let desktop: TestDesktop
let panel: Page
let bubbles: Page

beforeAll(async () => {
  session.appendLines(session.lines.customTitle(HOSTILE_TEXT))
  session.appendTurn(HOSTILE_TEXT, HOSTILE_TEXT, Date.now() - 5000)
  writeSession(claudeConfig, session.id, [], { pid: process.pid, cwd: directory, status: 'busy' })
  // Only the registry entry is needed. The newer of two transcripts is used, and this one is empty.
  rmSync(join(claudeConfig, 'projects', `-work-${session.id}`), { recursive: true })
  const frame = { width: 16, height: 16, columns: 1, rows: 1 }
  const manifest = {
    displayName: HOSTILE_TEXT,
    description: HOSTILE_TEXT,
    frame,
    animations: { idle: { frames: [0] } },
  }
  writePack(join(home, 'pets', HOSTILE_TEXT), {
    'pet.json': JSON.stringify(manifest),
    'spritesheet.png': await createSolidImage(16, 16),
  })
  writePack(join(home, 'pets', 'broken'), { 'pet.json': HOSTILE_TEXT })
  const ads = [
    `(광고)[${HOSTILE_MARKUP}] ${HOSTILE_TEXT} 무료수신거부 080-123-4567`,
    `(광고) 수신거부 https://example.com/${HOSTILE_TEXT}`,
  ]
  writeFileSync(
    inbox,
    createBackupXml(ads.map((text) => createSmsXml({ text, sender: '&lt;xmp id=x&gt;&#27;[2J&#155;2J&#8238;' }))),
  )
  const server = { type: 'stdio', command: HOSTILE_TEXT, args: [HOSTILE_TEXT], env: { [HOSTILE_TEXT]: 'secret' } }
  const connectors = [{ name: 'odd', enabled: true, server }]
  writeFileSync(join(home, 'connectors.json'), JSON.stringify({ version: 1, connectors }))
  await runBori(sandbox, ['connect'])
  desktop = await startDesktop(sandbox)
  panel = await desktop.openPanel()
  bubbles = await desktop.getPage('bubbles')
  for (const page of [panel, bubbles]) {
    page.on('pageerror', (error) => pageErrors.push(error.message))
    page.on('console', (line) => /Content Security Policy/.test(line.text()) && pageErrors.push(line.text()))
  }
})
afterAll(() => sandbox.close())

const openPage = (name: string) => panel.getByRole('navigation').getByRole('button', { name, exact: true }).click()

async function assertRenderedAsText(page: Page, selector: string) {
  await page.locator(selector).getByText(HOSTILE_MARKUP).filter({ visible: true }).first().waitFor()
  expect(
    await page
      .locator('xmp, #x, :is(bori-markdown, bori-note-body) :is(img, script, a[href^="javascript"], a[href^="file"])')
      .count(),
  ).toBe(0)
  expect(pageErrors).toEqual([])
}

test('sessions, history, packs, connectors, jobs and ads show markup as text', async () => {
  for (const name of ['Sessions', 'History', 'Pets', 'Connectors']) {
    await openPage(name)
    await assertRenderedAsText(panel, 'main')
  }
  await openPage('Schedule')
  await panel.getByRole('main').getByRole('textbox').first().fill(`remind me in 3 hours to ${HOSTILE_TEXT}`)
  await panel.keyboard.press('Enter')
  await waitUntil('the job', () => readdirSync(home).includes('schedule.json'))
  await assertRenderedAsText(panel, 'main')
  await openPage('Ads')
  await panel.locator('main input[type=file]').last().setInputFiles(inbox)
  await panel.getByText('080-123-4567').first().waitFor()
  await assertRenderedAsText(panel, 'main')
})

test('a reply, a tool’s input and a note show markup as text', async () => {
  const body = `${HOSTILE_TEXT} ![a](data:image/png;base64,AA==) [b](javascript:alert(1)) [c](file:///a) <script>1</script>`
  sandbox.model.script = ({ results }) =>
    results.length > 0
      ? `${body}\n\n[[xmp id=x|the note]]`
      : { tools: [{ name: 'mcp__bori__save_note', input: { title: HOSTILE_MARKUP, body, tags: [HOSTILE_TEXT] } }] }
  await openPage('Chat')
  await panel.getByLabel('Message', { exact: true }).fill('go')
  await panel.keyboard.press('Enter')
  await panel.getByRole('link', { name: 'the note' }).waitFor()
  await assertRenderedAsText(panel, 'bori-markdown')
  await panel.getByRole('link', { name: 'the note' }).click()
  await panel.getByRole('heading', { name: 'xmp id=x' }).waitFor()
  await assertRenderedAsText(panel, 'bori-note-body')
})

const requestPermission = (tool_name: string, tool_input: object) =>
  sendHook(sandbox, 'PermissionRequest', { session_id: session.id, cwd: directory, tool_name, tool_input })

test.each<[string, object]>([
  ['Bash', { command: HOSTILE_TEXT, [HOSTILE_TEXT]: HOSTILE_TEXT }],
  [
    'AskUserQuestion',
    { questions: [{ question: HOSTILE_TEXT, options: [{ label: HOSTILE_TEXT, description: HOSTILE_TEXT }] }] },
  ],
  [`mcp__${HOSTILE_TEXT}__${HOSTILE_TEXT}`, { list: [HOSTILE_TEXT] }],
])('bubble %# shows markup as text, and controls by their codes', async (name, input) => {
  await waitUntil('the listener', () => isHookListenerReady(sandbox))
  const hookResult = requestPermission(name, input)
  await assertRenderedAsText(bubbles, '[role=alertdialog]')
  const shown = await bubbles.getByRole('alertdialog').textContent()
  expect(shown).toContain('U+202E')
  expect(shown).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u)
  await bubbles.getByRole('button', { name: 'Deny', exact: true }).click()
  expect((await hookResult).stdout).toContain('"deny"')
  await bubbles.getByRole('alertdialog').waitFor({ state: 'detached' })
})

test('no command prints a control character, and nothing ran in a shell', async () => {
  sandbox.model.script = ({ results }) =>
    results.length > 0
      ? HOSTILE_TEXT
      : { tools: [{ name: 'Write', input: { file_path: `${inbox}.new`, content: HOSTILE_TEXT } }] }
  const listings = [['sessions'], ['history'], ['pets', 'list'], ['schedule', 'list'], ['ads', 'scan', inbox]]
  const commands = [
    ...listings.flatMap((args) => [args, [...args, '--json']]),
    ['history', '--show', session.id],
    ['ask', 'go', '--attach', inbox],
    ['ads', 'scan', HOSTILE_TEXT],
    [HOSTILE_TEXT],
    ['sessions', `--${HOSTILE_TEXT}`],
  ]
  for (const args of commands) {
    const { stdout, stderr } = await runBori(sandbox, args)
    expect.soft(stdout + stderr, JSON.stringify(args)).toContain(HOSTILE_MARKUP)
    expect.soft(stdout + stderr, JSON.stringify(args)).not.toMatch(/(?![\n\t])[\p{Cc}\u202a-\u202e]/u)
  }
  const files = readdirSync(sandbox.root, { recursive: true, encoding: 'utf8' })
  expect(files.filter((file) => basename(file) === 'ran')).toEqual([])
})
