// `npm run screenshots [-- LOCALE]` records the pictures of the README in the real window, on the demo's scripted replies.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { getPackagePath } from '../src/platform/paths.ts'
import type { UiLocale } from '../src/protocol/locales.ts'
import { startDesktop, type TestDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { createDemoScript } from './demo-script.ts'

const SCREEN = { width: 1040, height: 740 }
const FRAME_INTERVAL_MS = 150
const PROMPTS = { en: ['Show code', 'Make a file'], ko: ['코드 보여 줘', '파일 만들어 줘'] } as const

const getImagePath = (name: string): string => getPackagePath('docs', 'images', name)

/** Saves frames until the returned function is called, which assembles them into the GIF at `path`. */
function recordScreen(sandbox: Sandbox, { display }: TestDesktop, path: string): () => Promise<void> {
  const directory = sandbox.createDirectory('frames')
  let isRecording = true
  const recording = (async () => {
    for (let index = 1000; isRecording; index++)
      await Promise.all([display.screenshot(join(directory, `${index}.bmp`)), sleep(FRAME_INTERVAL_MS)])
  })()
  return async () => {
    isRecording = false
    await recording
    const frames = join(directory, '*.bmp')
    await display.run(
      'convert',
      '-delay',
      FRAME_INTERVAL_MS / 10,
      frames,
      '+dither',
      '-fuzz',
      '2%',
      '-layers',
      'optimize',
      path,
    )
  }
}

async function recordLocale(language: UiLocale): Promise<void> {
  const sandbox = await createSandbox()
  try {
    sandbox.model.script = createDemoScript(join(sandbox.paths.home, 'brain'))
    sandbox.writeSettings({ language, theme: language === 'en' ? 'light' : 'dark', pet: { pinned: true } })
    const desktop = await startDesktop(sandbox, SCREEN)
    await desktop.waitUntilPetShown()
    const { xdotool } = desktop.display
    const bubbles = await desktop.getPage('bubbles')
    const [codePrompt, filePrompt] = PROMPTS[language]
    await sleep(3000)
    const finishRecording = language === 'en' ? recordScreen(sandbox, desktop, getImagePath('bori.gif')) : undefined

    await xdotool('key', 'ctrl+alt+q')
    await bubbles.locator('bori-quick-ask bori-microphone').waitFor()
    await bubbles.keyboard.type(codePrompt, { delay: 110 })
    await bubbles.keyboard.press('Enter')
    await bubbles.locator('bori-markdown pre').waitFor()
    await sleep(2000)

    await desktop.click(bubbles.locator('.actions button'))
    const panel = await desktop.getPage('panel')
    await panel.locator('bori-composer textarea').pressSequentially(filePrompt, { delay: 110 })
    await panel.keyboard.press('Enter')
    const allowButton = bubbles.getByRole('button', { name: /^(Allow|허용)$/ })
    await allowButton.click({ trial: true })
    await sleep(2000)
    await desktop.display.screenshot(getImagePath(`chat-${language}.png`))
    await desktop.click(allowButton)
    await sleep(3000)
    await finishRecording?.()
  } finally {
    await sandbox.close()
  }
}

const requestedLocales = process.argv.slice(2)
for (const language of ['en', 'ko'] as const)
  if (requestedLocales.length === 0 || requestedLocales.includes(language)) await recordLocale(language)
