import { execFileSync } from 'node:child_process'
import { RtpHeader, RtpPacket } from 'werift-rtp'

export function createToneWav(hertz: number, seconds: number): Buffer {
  const format = ['-r', '8000', '-b', '16', '-c', '1', '-t', 'wav', '-']
  return execFileSync('sox', ['-V0', '-n', ...format, 'synth', String(seconds), 'sine', String(hertz), 'vol', '0.5'])
}

/** Returns the amplitude of the frequency `hertz` in `samples`. */
export function getAmplitude(samples: Float32Array, hertz: number, rate = 8000): number {
  const correlate = (wave: (angle: number) => number) =>
    samples.reduce((total, sample, index) => total + sample * wave((2 * Math.PI * hertz * index) / rate), 0)
  return (2 * Math.hypot(correlate(Math.sin), correlate(Math.cos))) / samples.length
}

/** Creates a recorder of the audio chunks that a line delivers. */
export function createAudioRecorder() {
  const chunks: { samples: Float32Array; rate: number }[] = []
  return {
    chunks,
    onAudio: (samples: Float32Array, rate: number) => void chunks.push({ samples, rate }),
    /** Returns the total duration of the chunks that contain a tone of `hertz`. */
    getToneSeconds: (hertz: number) =>
      chunks
        .filter(({ samples, rate }) => samples.length >= 80 && getAmplitude(samples, hertz, rate) > 0.2)
        .reduce((total, { samples, rate }) => total + samples.length / rate, 0),
  }
}

export const createAudioPacket = (sequenceNumber: number, ssrc = 1, bytes = 160) =>
  new RtpPacket(new RtpHeader({ ssrc, sequenceNumber }), Buffer.alloc(bytes, 0x20)).serialize()
