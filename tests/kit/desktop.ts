import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { chromium, type Locator, type Page } from 'playwright'
import { createAppManifest } from '../../scripts/package/stage.ts'
import { fetchRuntime } from '../../src/host/launch/runtime.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import type { Surface } from '../../src/protocol/shell.ts'
import { spawnBori } from './bori.ts'
import { testCacheDirectory } from './cache.ts'
import { startDisplay, type TestDisplayOptions } from './display.ts'
import { listSandboxProcesses, waitUntil } from './processes.ts'
import type { Sandbox } from './sandbox.ts'

export const fetchTestRuntime = () => fetchRuntime(testCacheDirectory)

/** Creates a directory with the layout of the packaged app, for NW.js to open. */
export function createAppDirectory(sandbox: Sandbox): string {
  const directory = sandbox.createDirectory('app')
  writeFileSync(join(directory, 'package.json'), JSON.stringify(createAppManifest('linux')))
  symlinkSync(process.execPath, join(directory, 'node'))
  symlinkSync(getPackagePath('dist'), join(directory, 'dist'))
  return directory
}

export interface TestDesktopOptions extends TestDisplayOptions {
  /** Additional Chromium flags, such as `--force-device-scale-factor=2`. */
  flags?: string[]
  env?: Record<string, string>
  /** The path of another installation's `bori` script. */
  program?: string
  /** An existing display to reuse. */
  display?: Awaited<ReturnType<typeof startDisplay>>
  /** Starts Bori in place of the Linux `bori start`, with a debugging port. */
  launch?(): Promise<Pick<ReturnType<typeof spawnBori>, 'child' | 'output' | 'finished'>>
  /** Chromium's user data directory, if not that of `bori start`. */
  profileDirectory?: string
}

export type TestDesktop = Awaited<ReturnType<typeof startDesktop>>

/** Runs `bori start` in the real NW.js on a dedicated X display, until `sandbox` closes. */
export async function startDesktop(sandbox: Sandbox, options: TestDesktopOptions = {}) {
  const display = options.display ?? (await startDisplay(sandbox, options))
  const wrapper = join(sandbox.root, 'nw')
  const flags = ['--remote-debugging-port=0', ...(options.flags ?? [])].map((flag) => `'${flag}'`).join(' ')
  writeFileSync(wrapper, `#!/bin/sh\nexec '${await fetchTestRuntime()}' ${flags} "$@"\n`, { mode: 0o755 })
  const portFile = join(options.profileDirectory ?? join(sandbox.paths.home, 'shell'), 'DevToolsActivePort')
  rmSync(portFile, { force: true })
  const bori =
    (await options.launch?.()) ??
    spawnBori(sandbox, ['start'], {
      env: { DISPLAY: display.name, BORI_NW: wrapper, ...options.env },
      program: options.program,
    })
  const readDebuggingPort = () => existsSync(portFile) && /^\d+(?=\n)/.exec(readFileSync(portFile, 'utf8'))?.[0]
  const port = await waitUntil('the debugging port', () => {
    if (bori.child.exitCode !== null) throw new Error(`Bori exited: ${bori.output.stderr}`)
    return readDebuggingPort()
  })
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`)
  sandbox.onClose(() => browser.close())

  /** Resolves to the Playwright page of `surface` once its window is open. */
  const getPage = (surface: Surface): Promise<Page> =>
    waitUntil(`the ${surface} window`, () =>
      browser
        .contexts()
        .flatMap((context) => context.pages())
        .findLast((candidate) => new RegExp(`^http://[^/]+/${surface}$`).test(candidate.url())),
    )

  /** Resolves to the window bounds of `surface` in device pixels, as reported by the X server. */
  async function getWindowBounds(surface: Surface) {
    const title = await (await getPage(surface)).title()
    const info = await waitUntil(`${title} to be mapped`, () =>
      display.run('xwininfo', '-name', title).then(
        (text) => (text.includes('IsViewable') ? text : ''),
        () => '',
      ),
    )
    const [x, y, width, height] = ['Absolute upper-left X', 'Absolute upper-left Y', 'Width', 'Height'].map((name) =>
      Number(new RegExp(`${name}: +(-?\\d+)`).exec(info)![1]),
    ) as [number, number, number, number]
    return { x, y, width, height }
  }

  /** Clicks `locator` with the X pointer, once the element is enabled and its position is stable. */
  async function click(locator: Locator) {
    await locator.click({ trial: true })
    const window = await getWindowBounds(new URL(locator.page().url()).pathname.slice(1) as Surface)
    const scale = await locator.page().evaluate('devicePixelRatio')
    const box = (await locator.boundingBox())!
    await display.click(
      window.x + (box.x + box.width / 2) * Number(scale),
      window.y + (box.y + box.height / 2) * Number(scale),
    )
  }

  /** Opens the panel with a second `bori start`, then navigates to the page named `title`. */
  async function openPanel(title?: string) {
    await getPage('bubbles')
    await spawnBori(sandbox, ['start']).finished
    const panel = await getPage('panel')
    if (title) await panel.getByRole('navigation').getByRole('button', { name: title, exact: true }).click()
    return panel
  }

  /** Resolves when the pet has rendered. */
  const waitUntilPetShown = async () => (await getPage('pet')).locator('[data-animation]').waitFor()

  /** Distinguishes a dead renderer, a restarted NW.js, a page whose script never ran and a target that Playwright missed. */
  async function collectDiagnostics() {
    return {
      isConnected: browser.isConnected(),
      isPortCurrent: readDebuggingPort() === port,
      rendererCount: listSandboxProcesses(sandbox).filter(({ command }) => command.includes('--type=renderer')).length,
      windows: (await display.run('xwininfo', '-root', '-tree')).match(/"Bori[^"]*"/g),
      playwrightUrls: browser.contexts().flatMap((context) => context.pages().map((page) => page.url())),
      chromiumUrls: await fetch(`http://127.0.0.1:${port}/json`, { signal: AbortSignal.timeout(5000) })
        .then(async (response) => ((await response.json()) as { url: string }[]).map(({ url }) => url))
        .catch(String),
      stderr: bori.output.stderr,
    }
  }

  await getPage('bubbles').catch(async (error) => {
    throw new Error(`${error.message} ${JSON.stringify(await collectDiagnostics())}`)
  })
  return { waitUntilPetShown, bori, display, browser, getPage, getWindowBounds, click, openPanel }
}

/** Returns the axe violations of `page`, one string for each element. */
export async function getAccessibilityViolations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'))
  const { violations }: any = await page.evaluate('axe.run({ preload: false })')
  return violations.flatMap((violation: any) =>
    violation.nodes.map((node: any) => `${violation.id}: ${node.html.slice(0, 160)}`),
  )
}
