export type SoundEffectName = 'attention' | 'celebrate' | 'fail' | 'land' | 'petted'

type Tone = [startMs: number, lengthMs: number, fromHertz: number, toHertz: number]

const SOUND_EFFECT_TONES: Record<SoundEffectName, Tone[]> = {
  attention: [
    [0, 110, 620, 980],
    [170, 140, 660, 1100],
  ],
  celebrate: [
    [0, 130, 784, 784],
    [100, 130, 988, 988],
    [200, 320, 1319, 1319],
  ],
  fail: [
    [0, 180, 520, 470],
    [200, 340, 440, 330],
  ],
  land: [[0, 120, 240, 90]],
  petted: [[0, 200, 700, 900]],
}

/**
 * Creates an `AudioContext` per call and closes it afterwards, because an open audio device prevents the CPU from
 * idling.
 */
export function playSoundEffect(effect: SoundEffectName): void {
  const context = new AudioContext()
  const endTimes = SOUND_EFFECT_TONES[effect].map(([startMs, durationMs, fromHertz, toHertz]) => {
    const [start, end] = [0.05 + startMs / 1000, 0.05 + (startMs + durationMs) / 1000]
    const oscillator = new OscillatorNode(context, { type: 'triangle' })
    const gainNode = new GainNode(context, { gain: 0 })
    oscillator.frequency.setValueAtTime(fromHertz, start).exponentialRampToValueAtTime(toHertz, end)
    gainNode.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(0.2, start + 0.015)
      .exponentialRampToValueAtTime(0.001, end)
    oscillator.connect(gainNode).connect(context.destination)
    oscillator.start(start)
    oscillator.stop(end)
    return end
  })
  setTimeout(() => void context.close(), Math.max(...endTimes) * 1000 + 700)
}
