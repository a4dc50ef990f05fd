import type { z } from 'zod'
import type { voiceChoicesSchema } from '../../../protocol/voice.ts'
import { isBuiltInProvider, type SpeechPurpose } from '../../../protocol/voice-providers.ts'
import { parseVoiceName } from '../../../voice/providers/builtin.ts'
import type { HostCore } from '../../core/core.ts'
import { createAudioKeyStore } from './create-speech-service.ts'

/** Model and voice names are provider-specific, so they are reset when another provider is selected. */
function saveProvider(settings: HostCore['settings'], purpose: SpeechPurpose, provider: string): void {
  const { provider: previousProvider, lastProvider = provider } = settings.current.audio[purpose]
  if (provider === previousProvider) return
  const nameOwner = previousProvider === 'off' ? lastProvider : previousProvider
  const isSameProvider = provider === nameOwner || [provider, nameOwner].every(isBuiltInProvider)
  if (provider !== 'off' && !isSameProvider)
    settings.set(purpose === 'stt' ? 'audio.stt.model' : 'audio.tts.voice', undefined)
  settings.set(`audio.${purpose}.lastProvider`, provider === 'off' ? previousProvider : undefined)
  settings.set(`audio.${purpose}.provider`, provider)
}

/** Saves the selections from the Voice page or `bori setup audio` to the settings and the key store. */
export function saveVoiceChoices(
  { paths, settings }: Pick<HostCore, 'paths' | 'settings'>,
  { stt, tts, model, voice, autoSpeak, openaiKey }: z.output<typeof voiceChoicesSchema>,
): void {
  const previous = settings.current.audio
  if (stt) saveProvider(settings, 'stt', stt)
  if (tts) saveProvider(settings, 'tts', tts)
  if (tts && !previous.tts.enabled) settings.set('audio.tts.enabled', true)
  if (model !== undefined) settings.set('audio.stt.model', model || undefined)
  if (voice !== undefined) settings.set('audio.tts.voice', voice || undefined)
  if (autoSpeak !== undefined) settings.set('audio.tts.autoSpeak', autoSpeak)
  if (openaiKey !== undefined) createAudioKeyStore(paths).write({ openai: openaiKey || undefined })
}

/** Resets settings that select the deleted model `id`, so that `auto` selects another installed model. */
export function clearModelSelection({ settings }: Pick<HostCore, 'settings'>, id: string): void {
  const { stt, tts } = settings.current.audio
  if (stt.model === id) settings.set('audio.stt.model', undefined)
  if (typeof tts.voice === 'string' && parseVoiceName(tts.voice).name === id) settings.set('audio.tts.voice', undefined)
}
