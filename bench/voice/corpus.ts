import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type PcmAudio, SPEECH_SAMPLE_RATE } from '../../src/voice/audio/pcm-audio.ts'
import type { SpeechEngine } from '../../src/voice/engine/engine.ts'

export interface Recording {
  transcript: string
  audio: PcmAudio
}

/** Reads the `stride`th lines, FILE<tab>TRANSCRIPT, of `transcripts.tsv` that match none of `skippedNames`. */
export async function readRecordings(
  engine: SpeechEngine,
  directory: string,
  skippedNames: string[],
  stride: number,
): Promise<Recording[]> {
  const entries = readFileSync(join(directory, 'transcripts.tsv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
    .filter(([name]) => !skippedNames.some((skippedName) => name!.includes(skippedName)))
    .filter((_, index) => index % stride === 0)
  const recordings = []
  for (const [name, transcript] of entries)
    recordings.push({ transcript: transcript!, audio: await engine.decode(join(directory, name!), SPEECH_SAMPLE_RATE) })
  return recordings
}

/** Returns the letters and digits of `text`. Spaces are ignored, since Korean spacing varies. */
export function splitCharacters(text: string): string[] {
  return (
    text
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]/gu) ?? []
  )
}

export function computeEditDistance(reference: string[], hypothesis: string[]): number {
  let previousRow = Array.from({ length: hypothesis.length + 1 }, (_, index) => index)
  for (const referenceToken of reference) {
    const row = [previousRow[0]! + 1]
    for (const [index, hypothesisToken] of hypothesis.entries()) {
      row.push(
        Math.min(
          row[index]! + 1,
          previousRow[index + 1]! + 1,
          previousRow[index]! + (referenceToken === hypothesisToken ? 0 : 1),
        ),
      )
    }
    previousRow = row
  }
  return previousRow.at(-1)!
}
