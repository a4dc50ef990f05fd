import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runProgram, spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { sipSettingsSchema } from '../../src/protocol/settings/lines.ts'

const MODULE_DIRECTORIES = ['/usr/lib', '/usr/local/lib', '/opt/homebrew/lib'].map((root) => `${root}/baresip/modules`)

/** A WAV file at any rate, by path or as bytes. */
type WavSource = string | Uint8Array

export interface PeerPrompt {
  wav: WavSource
  /** The keys to wait for after playback. If omitted, the peer hangs up at the end of the file. */
  keys?: string
}

export interface PeerOptions {
  /**
   * Played in order on each call: the first on answer, each later one after the previous prompt's keys are received.
   */
  prompts: PeerPrompt[]
  /** The numbers that the peer answers. It responds to others with 404. */
  numbers?: string[]
  /** `manual` rings indefinitely. */
  answer?: 'auto' | 'manual'
  codec?: 'PCMU' | 'PCMA'
  srtp?: boolean
  /** Whether to send the received audio back, instead of the prompts. */
  echoes?: boolean
  /** Whether to record the received audio for `getRecordingPath`. */
  recordsAudio?: boolean
  /** A PEM file with key and certificate, which turns on TLS at `port + 1`. */
  certificate?: string
}

/** Returns a loopback port that was free for both TCP and UDP when checked. */
export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as { port: number }
  const socket = createSocket('udp4').bind(port, '127.0.0.1')
  const free = await once(socket, 'listening').catch(() => undefined)
  await Promise.all([once(server.close(), 'close'), once(socket.close(), 'close')])
  return free ? port : findFreePort()
}

async function toTelephoneWav({ wav, keys }: PeerPrompt, path: string) {
  // baresip hangs up at the end of its file, so a prompt that waits for keys is followed by a long silence.
  const effects = ['rate', '8000', 'channels', '1', 'pad', '0.3', keys === undefined ? '0.5' : '120']
  const input = typeof wav === 'string' ? readFileSync(wav) : wav
  const output = ['-b', '16', '-e', 'signed-integer', path]
  const { code, stderr } = await runProgram('sox', ['-R', '-D', '-t', 'wav', '-', ...output, ...effects], { input })
  if (code !== 0) throw new Error(`sox: ${stderr}`)
  return path
}

/** Starts baresip on free ports, and retries if another test binds one first. */
async function launchBaresip(directory: string, greeting: string, options: PeerOptions, remainingAttempts = 5) {
  const [port, controlPort] = [await findFreePort(), await findFreePort()]
  const modules = ['g711', 'aufile', 'aubridge', 'srtp'].map((name) => `module ${name}.so`)
  const config = [
    `sip_listen 127.0.0.1:${port}`,
    'net_interface 127.0.0.1',
    'dns_server 127.0.0.1:9',
    `ctrl_tcp_listen 127.0.0.1:${controlPort}`,
    ...(options.certificate ? [`sip_certificate ${options.certificate}`] : []),
    options.echoes ? 'audio_source aubridge,received' : `audio_source aufile,${greeting}`,
    'audio_player aubridge,received',
    'audio_alert aubridge,alert',
    `audio_path ${directory}`,
    `module_path ${MODULE_DIRECTORIES.find(existsSync)}`,
    ...modules,
    ...(options.recordsAudio ? ['module sndfile.so', `snd_path ${directory}`] : []),
    'module_tmp account.so',
    'module_app menu.so',
    'module_app ctrl_tcp.so',
  ]
  const { answer = 'auto', codec = 'PCMU', numbers = ['0800000001'] } = options
  const parameters = `regint=0;answermode=${answer};audio_codecs=${codec}${options.srtp ? ';mediaenc=srtp-mand' : ''}`
  writeFileSync(join(directory, 'config'), `${config.join('\n')}\n`)
  writeFileSync(
    join(directory, 'accounts'),
    numbers.map((number) => `<sip:${number}@127.0.0.1>;${parameters}\n`).join(''),
  )
  const child = spawnChild('baresip', ['-4', '-f', directory], { env: { PATH: process.env.PATH, HOME: directory } })
  let output = ''
  const isReady = await new Promise<boolean>((resolve, reject) => {
    child.stdout!.on('data', (chunk) => {
      output += chunk
      if (output.includes('baresip is ready')) resolve(!output.includes('failed to listen'))
    })
    child.stderr!.resume()
    child.once('close', () => resolve(false)).once('error', reject)
  })
  if (isReady) return { child, port, controlPort }
  await stopChild(child)
  if (remainingAttempts === 1) throw new Error(`baresip did not start:\n${output}`)
  return launchBaresip(directory, greeting, options, remainingAttempts - 1)
}

/** Starts a real SIP phone (baresip) on loopback that answers, plays WAV files and records the received keys. */
export async function startSipPeer(options: PeerOptions) {
  const directory = mkdtempSync(join(tmpdir(), 'bori-peer-'))
  const { prompts } = options
  const files = await Promise.all(
    prompts.map((prompt, index) => toTelephoneWav(prompt, join(directory, `${index}.wav`))),
  )
  const { child, port, controlPort } = await launchBaresip(directory, files[0]!, options)
  const control = connect(controlPort, '127.0.0.1').on('error', () => {})
  const sendCommand = (name: string, params = '') => {
    const json = JSON.stringify({ command: name, params })
    control.write(`${Buffer.byteLength(json)}:${json},`)
  }
  const calls: { number: string; keys: string; answered: boolean; ended: boolean }[] = []
  let promptIndex = 0
  let receivedKeys = ''
  const playPrompt = (next: number) => {
    if (next !== promptIndex && files[next]) sendCommand('ausrc', `aufile,${files[next]}`)
    promptIndex = next
    receivedKeys = ''
  }
  const handleEvent = ({ type, accountaor, param }: Record<string, string>) => {
    if (['CALL_INCOMING', 'CALL_REMOTE_SDP', 'CALL_ESTABLISHED'].includes(type!) && calls.at(-1)?.ended !== false) {
      calls.push({ number: /sip:([^@]+)/.exec(accountaor!)![1]!, keys: '', answered: false, ended: false })
    }
    const call = calls.at(-1)
    if (!call) return
    if (type === 'CALL_ESTABLISHED') call.answered = true
    if (type === 'CALL_DTMF_START') {
      call.keys += param
      receivedKeys += param
      if (receivedKeys === prompts[promptIndex]?.keys) playPrompt(promptIndex + 1)
    }
    if (type === 'CALL_CLOSED') {
      call.ended = true
      playPrompt(0)
    }
  }
  let pending = ''
  const listening = new Promise<void>((resolve) => {
    // Messages are netstrings: LENGTH:JSON,
    control.setEncoding('latin1').on('data', (chunk) => {
      pending += chunk
      for (let head = /^(\d+):/.exec(pending); head; head = /^(\d+):/.exec(pending)) {
        const end = head[0].length + Number(head[1])
        if (pending.length <= end) break
        const message = JSON.parse(pending.slice(head[0].length, end))
        pending = pending.slice(end + 1)
        if (message.event) handleEvent(message)
        else resolve()
      }
    })
  })
  sendCommand('listcalls')
  await listening
  return {
    port,
    /** Bori's `lines.sip` settings for calling this peer. */
    settings: sipSettingsSchema.parse({
      server: `127.0.0.1:${port}`,
      username: 'bori',
      srtp: options.srtp,
    }),
    /** Every call so far, with the keys received in it. */
    calls,
    playNextPrompt: () => playPrompt(promptIndex + 1),
    /** Returns the WAV file of the audio received in the first call, which must have ended. */
    getRecordingPath: () => join(directory, readdirSync(directory).find((name) => name.endsWith('-dec.wav'))!),
    async close() {
      control.destroy()
      await stopChild(child)
      rmSync(directory, { recursive: true, force: true })
    },
  }
}
