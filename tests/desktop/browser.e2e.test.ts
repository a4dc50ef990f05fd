import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from 'playwright'
import { expect, test } from 'vitest'
import { spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { createTestSandbox } from '../chat/harness.ts'
import { spawnBori } from '../kit/bori.ts'
import { fetchTestRuntime, getAccessibilityViolations } from '../kit/desktop.ts'
import { startDisplay } from '../kit/display.ts'
import { waitUntil } from '../kit/processes.ts'
import type { Sandbox } from '../kit/sandbox.ts'

/** Opens `url` in a plain Chromium window: the tests' NW.js with a page that has no Node access. */
async function openBrowser(sandbox: Sandbox, url: string) {
  const display = await startDisplay(sandbox, { compositor: false })
  const [app, profile] = [sandbox.createDirectory('browser'), sandbox.createDirectory('profile')]
  const manifest = { name: 'browser', main: url, window: { width: 1200, height: 740 } }
  writeFileSync(join(app, 'package.json'), JSON.stringify(manifest))
  const offlineFlags = [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--no-first-run',
  ]
  const flags = [
    ...offlineFlags,
    '--disable-gpu',
    '--remote-debugging-port=0',
    `--user-data-dir=${profile}`,
    ...(process.getuid!() === 0 ? ['--no-sandbox'] : []),
  ]
  const child = spawnChild(await fetchTestRuntime(), [...flags, app], {
    env: { ...sandbox.env, DISPLAY: display.name },
    stdio: 'ignore',
  })
  sandbox.onClose(() => stopChild(child))
  const portFile = join(profile, 'DevToolsActivePort')
  const port = await waitUntil(
    'the port',
    () => existsSync(portFile) && /^\d+(?=\n)/.exec(readFileSync(portFile, 'utf8'))?.[0],
  )
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`)
  sandbox.onClose(() => browser.close())
  return waitUntil('the page', () =>
    browser
      .contexts()[0]
      ?.pages()
      .find((page) => page.url().startsWith('http')),
  )
}

test('in a browser the chat and its bubbles work, survive a reload, and render a bounded number of 2,000 messages', async () => {
  const sandbox = await createTestSandbox()
  const id = crypto.randomUUID()
  writeFileSync(join(sandbox.paths.home, 'chat.json'), JSON.stringify({ version: 1, id }))
  const createReplyRecord = (index: number) => ({
    type: 'put' as const,
    item: { kind: 'reply' as const, id: `r${index}`, text: `Old reply ${index}.` },
  })
  new ConversationLog(sandbox.paths.home, id).append(
    Array.from({ length: 2000 }, (_, index) => createReplyRecord(index)),
  )
  const bori = spawnBori(sandbox, ['start', '--no-window'])
  const page = await openBrowser(
    sandbox,
    await waitUntil('the address', () => /^http\S+(?=\n)/.exec(bori.output.stdout)?.[0]),
  )

  await page.getByText('Old reply 1999.').waitFor()
  await page.getByRole('log').hover()
  await waitUntil('earlier replies', async () => {
    await page.mouse.wheel(0, -1500)
    return page.getByText(/Old reply 1[5-7]\d\d\./).count()
  })
  expect(await page.locator('bori-markdown').count()).toBeLessThanOrEqual(150)

  await page.getByRole('textbox', { name: 'Message' }).fill('run: touch from-browser.txt')
  await page.keyboard.press('Enter')
  await page.getByRole('alertdialog').waitFor()
  await page.reload()
  await page.getByRole('button', { name: 'Allow', exact: true }).click()
  await page.getByText(/^result:/).waitFor()
  expect(existsSync(join(sandbox.paths.home, 'brain', 'from-browser.txt'))).toBe(true)
  expect(await getAccessibilityViolations(page)).toEqual([])

  await bori.stop()
  await page
    .getByText(/Bori has stopped/)
    .first()
    .waitFor()
})
