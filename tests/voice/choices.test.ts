import { mkdtempDisposableSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LiveSettings } from '../../src/host/core/settings/live-settings.ts'
import { saveVoiceChoices } from '../../src/host/features/voice/choices.ts'

test.each([
  ['builtin off builtin', true],
  ['auto off off auto', true],
  ['auto builtin', true],
  ['openai off openai', true],
  ['builtin openai', false],
  ['openai off auto', false],
])('after the providers "%s", the model and the voice are kept: %s', (providers, isKept) => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-choices-'))
  const paths: any = { home: directory.path, settings: join(directory.path, 'settings.json') }
  for (const [index, provider] of providers.split(' ').entries()) {
    const names = index === 0 ? { model: 'chosen', voice: 'chosen' } : {}
    // A new instance for each step simulates a restart.
    saveVoiceChoices({ paths, settings: new LiveSettings(paths) }, { stt: provider, tts: provider, ...names } as any)
  }
  const { stt, tts } = new LiveSettings(paths).current.audio
  expect([stt.model, tts.voice]).toEqual(Array(2).fill(isKept ? 'chosen' : 'auto'))
})
