// `npm run bench -- voice` times the model chosen for calls and the product. With --speech=DIRECTORY it measures the
// models on the recorded Korean that DIRECTORY/transcripts.tsv lists instead, and takes these options:
//   --faster-whisper   compares with faster-whisper on the same weights; needs Python 3.14
//   --models=ID,ID     the models to measure
//   --skip=NAME,NAME   leaves out the files whose names contain one of these
//   --every=N          takes every Nth of the remaining files
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { encodeWav } from '../src/voice/audio/wav.ts'
import { SpeechEngine } from '../src/voice/engine/engine.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox, type Sandbox } from '../tests/kit/sandbox.ts'
import { installTestModels } from '../tests/voice/models.ts'
import { type BenchmarkRow, measureMs } from './report.ts'
import { readRecordings } from './voice/corpus.ts'
import { DEFAULT_STT_MODEL_ID, measureCallModel, measureRecordings, synthesizeKoreanSpeech } from './voice/models.ts'

const { values: flags } = parseArgs({ strict: false })

async function measureCommand(sandbox: Sandbox, label: string, ...args: string[]): Promise<BenchmarkRow> {
  const runCommand = async () => {
    const { code, stderr } = await runBori(sandbox, args)
    if (code !== 0) throw new Error(stderr)
  }
  return { label, unit: 'ms', samples: [await measureMs(runCommand)] }
}

async function measureProduct(engine: SpeechEngine, sandbox: Sandbox): Promise<BenchmarkRow[]> {
  await installTestModels(sandbox.paths.cache, DEFAULT_STT_MODEL_ID, 'piper-ljspeech')
  const [shortWavPath, longWavPath] = [join(sandbox.root, 'short.wav'), join(sandbox.root, 'long.wav')]
  writeFileSync(shortWavPath, encodeWav(await synthesizeKoreanSpeech(engine, 8)))
  writeFileSync(longWavPath, encodeWav(await synthesizeKoreanSpeech(engine, 40)))
  const rows = [await measureCommand(sandbox, '`bori transcribe`, 8 s, pet not running', 'transcribe', shortWavPath)]

  sandbox.writeSettings({ audio: { tts: { autoSpeak: true } } })
  const flags = ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${shortWavPath}`]
  const desktop = await startDesktop(sandbox, { flags })
  const panel = await desktop.openPanel()
  const [talkButton, messageBox] = [
    panel.getByRole('button', { name: 'Talk' }),
    panel.getByRole('textbox', { name: 'Message' }),
  ]
  await talkButton.click()
  await panel.locator('bori-level-meter time', { hasText: /0:0[5-9]/ }).waitFor()
  const messageBoxHandle = await messageBox.elementHandle()
  const dictationMs = await measureMs(async () => {
    await talkButton.click()
    await panel.waitForFunction((element: any) => element.value, messageBoxHandle)
  })
  rows.push(
    { label: 'end of 5 s of push to talk → words in the message box', unit: 'ms', samples: [dictationMs] },
    await measureCommand(sandbox, '`bori transcribe`, 8 s, pet running', 'transcribe', shortWavPath),
    await measureCommand(sandbox, '`bori transcribe`, 40 s, pet running', 'transcribe', longWavPath),
  )

  const bubbles = await desktop.getPage('bubbles')
  await bubbles.evaluate('HTMLMediaElement.prototype.play = async () => globalThis.started()')
  const samples = []
  for (let turn = 0; turn < 4; turn++) {
    await messageBox.fill('The tests pass.')
    await bubbles.evaluate(
      'void (globalThis.playbackStarted = new Promise((resolve) => { globalThis.started = resolve }))',
    )
    samples.push(await measureMs(() => Promise.all([messageBox.press('Enter'), bubbles.evaluate('playbackStarted')])))
  }
  const paragraph = 'The tests pass, and the change is ready for review. '.repeat(10)
  rows.push(
    { label: 'Enter → the reply starts to sound, Piper, warm', unit: 'ms', samples: samples.slice(1) },
    await measureCommand(sandbox, '`bori say`, 2 words, Piper, pet running', 'say', 'All done.', '--out', 'a.wav'),
    await measureCommand(sandbox, '`bori say`, 100 words, Piper, pet running', 'say', paragraph, '--out', 'a.wav'),
  )
  return rows
}

export default async function (): Promise<BenchmarkRow[]> {
  await using engine = new SpeechEngine()
  if (flags.speech) {
    const skippedNames = flags.skip ? String(flags.skip).split(',') : []
    const recordings = await readRecordings(engine, String(flags.speech), skippedNames, Number(flags.every ?? 1))
    const rows = await measureCallModel(
      engine,
      recordings.map(({ audio }) => audio),
      'recorded Korean',
    )
    for (const id of String(flags.models ?? `${DEFAULT_STT_MODEL_ID},whisper-small`).split(','))
      rows.push(...(await measureRecordings(engine, id, recordings, Boolean(flags['faster-whisper']))))
    return rows
  }
  const prompts = Array(3).fill(await synthesizeKoreanSpeech(engine, 8))
  const rows = await measureCallModel(engine, prompts, 'an 8 s synthetic Korean prompt')
  const sandbox = await createSandbox()
  try {
    return [...rows, ...(await measureProduct(engine, sandbox))]
  } finally {
    await sandbox.close()
  }
}
