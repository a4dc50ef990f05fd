/** The sample rate of the telephone network, in Hz. */
export const LINE_SAMPLE_RATE = 8000

/** Four bars of broken chords, in semitones above the A below middle C. */
const MELODY_SEMITONES = [3, 7, 10, 15, 0, 3, 7, 12, 8, 12, 15, 20, 10, 14, 17, 22]
const NOTE_SECONDS = 0.4
const MUSIC_LEVEL = 0.024

function getMusicSample(seconds: number): number {
  const beat = Math.floor(seconds / NOTE_SECONDS)
  const getToneSample = (index: number, octave: number): number =>
    Math.sin(
      2 * Math.PI * 220 * 2 ** (octave + (MELODY_SEMITONES[index % MELODY_SEMITONES.length] ?? 0) / 12) * seconds,
    )
  const secondsSinceBeat = seconds - beat * NOTE_SECONDS
  const envelope =
    Math.min(1, secondsSinceBeat * 80, (NOTE_SECONDS - secondsSinceBeat) * 80) * Math.exp(-3 * secondsSinceBeat)
  return (
    MUSIC_LEVEL *
    (envelope * (getToneSample(beat, 0) + 0.3 * getToneSample(beat, 1)) + 0.5 * getToneSample(beat - (beat % 4), -1))
  )
}

/**
 * Returns a deterministic generator of background samples: white noise at `noiseDb`, plus music if `hasMusic` is true.
 */
export function createBackgroundGenerator(noiseDb: number, hasMusic: boolean): () => number {
  const amplitude = 10 ** (noiseDb / 20) * Math.sqrt(3)
  let seed = 1
  let position = 0
  return () => {
    seed = (seed * 48271) % 2147483647
    return amplitude * (seed / 1073741824 - 1) + (hasMusic ? getMusicSample(position++ / LINE_SAMPLE_RATE) : 0)
  }
}
