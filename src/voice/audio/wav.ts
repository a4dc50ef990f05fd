import { closeSync, openSync, readSync } from 'node:fs'
import { encodePcm16 } from '../../common/pcm.ts'
import type { PcmAudio } from './pcm-audio.ts'

const HEADER_BYTES = 44

/** Encodes the audio as a 16-bit mono WAV file. */
export function encodeWav({ samples, sampleRate }: PcmAudio): Buffer {
  const buffer = Buffer.alloc(HEADER_BYTES + samples.length * 2)
  buffer.write('RIFF', 0)
  buffer.writeUInt32LE(buffer.length - 8, 4)
  buffer.write('WAVEfmt ', 8)
  buffer.writeUInt32LE(16, 16)
  buffer.writeUInt16LE(1, 20)
  buffer.writeUInt16LE(1, 22)
  buffer.writeUInt32LE(sampleRate, 24)
  buffer.writeUInt32LE(sampleRate * 2, 28)
  buffer.writeUInt16LE(2, 32)
  buffer.writeUInt16LE(16, 34)
  buffer.write('data', 36)
  buffer.writeUInt32LE(samples.length * 2, 40)
  buffer.set(encodePcm16(samples), HEADER_BYTES)
  return buffer
}

/** Returns the duration of a file that `encodeWav` wrote. */
export function readWavSeconds(path: string): number {
  const header = Buffer.alloc(HEADER_BYTES)
  const descriptor = openSync(path, 'r')
  try {
    readSync(descriptor, header)
  } finally {
    closeSync(descriptor)
  }
  return header.readUInt32LE(40) / header.readUInt32LE(28)
}
