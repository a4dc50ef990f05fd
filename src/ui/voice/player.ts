import { getErrorMessage } from '../../common/errors.ts'
import { postBytes } from '../common/host.ts'
import { voiceClient } from './service.ts'

let activePlayback: { id: string; audio?: HTMLAudioElement } | undefined

async function playAudio(id: string): Promise<void> {
  activePlayback = { id }
  const bytes = await (await postBytes('spoken', { id })).blob()
  if (activePlayback?.id !== id) return
  const audio = new Audio(URL.createObjectURL(new Blob([bytes], { type: 'audio/wav' })))
  activePlayback.audio = audio
  await new Promise((resolve, reject) => {
    // `pause` also fires when playback ends.
    audio.addEventListener('pause', resolve)
    audio.addEventListener('error', () => reject(new Error(audio.error?.message)))
    audio.play().catch(reject)
  }).finally(() => {
    URL.revokeObjectURL(audio.src)
    // An audio element keeps the output device open until its `src` is removed.
    audio.removeAttribute('src')
    audio.load()
  })
}

/** Registers this page as the audio output for synthesized speech. */
export function registerAudioPlayer(): void {
  voiceClient.on('play', ({ id }) => {
    void playAudio(id)
      .then(
        () => undefined,
        (error) => getErrorMessage(error).slice(0, 500) || 'error',
      )
      .then((error) => voiceClient.call('reportPlaybackEnd', { id, error }))
  })
  voiceClient.on('stopPlayback', () => {
    activePlayback?.audio?.pause()
    activePlayback = undefined
  })
  void voiceClient.call('registerPlayer')
}
