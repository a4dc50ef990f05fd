import { randomUUID } from 'node:crypto'
import { spawn } from 'node-pty'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, projectClaudePath } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, measureMs } from './report.ts'

const RUN_COUNT = 3

export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox()
  try {
    const cwd = sandbox.createTrustedProject('bori/brain')
    const desktop = await startDesktop(sandbox)
    const panel = await desktop.openPanel()
    const [openSamples, bareSamples, keySamples] = [[], [], []] as [number[], number[], number[]]
    for (let run = 0; run < RUN_COUNT; run++) {
      const start = performance.now()
      await panel.getByRole('button', { name: 'Open in terminal' }).click()
      const page = await desktop.getPage('terminal')
      const waitForText = (text: string) =>
        page.evaluate(`new Promise(function poll(resolve) {
          const isVisible = document.querySelector('.xterm-rows')?.textContent.includes('${text}')
          requestAnimationFrame(() => (isVisible ? resolve() : poll(resolve)))
        })`)
      await page.locator('.xterm').waitFor()
      await waitForText('❯')
      openSamples.push(performance.now() - start)
      for (const syllable of '가나다라마바')
        keySamples.push(await measureMs(() => page.keyboard.insertText(syllable).then(() => waitForText(syllable))))
      await Promise.all([
        page.waitForEvent('close'),
        page
          .getByRole('button', { name: 'Back to chat' })
          .click()
          .catch(() => {}),
      ])

      const claude = spawn(projectClaudePath, ['--permission-mode', 'manual', '--session-id', randomUUID()], {
        cwd,
        env: sandbox.env,
      })
      bareSamples.push(
        await measureMs(() => new Promise((resolve) => claude.onData((text) => text.includes('❯') && resolve(text)))),
      )
      claude.kill()
      await new Promise((resolve) => claude.onExit(resolve))
    }
    return [
      {
        label: '“Open in terminal” → prompt painted',
        unit: 'ms',
        samples: openSamples,
        baseline: { label: 'bare claude, no window', samples: bareSamples },
      },
      { label: 'Korean syllable → painted in the terminal', unit: 'ms', samples: keySamples },
    ]
  } finally {
    await sandbox.close()
  }
}
