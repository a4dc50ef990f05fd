import { z } from 'zod'
import { getMessages } from '../../common/localization.ts'
import { splitAtPauses } from '../audio/activity.ts'
import { type PcmAudio, resampleAudio, SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import { encodeWav } from '../audio/wav.ts'
import type { TranscriptionHints } from '../engine/contract.ts'
import { describeNetworkError, fetchWithProxy, getProviderProxyConfig, type ProxyConfig } from '../network/proxy.ts'
import { HttpError, retryRequest } from '../network/retry.ts'
import {
  type Availability,
  createAvailable,
  createProviderError,
  createUnavailable,
  describeTimeout,
  getTranscriptionTimeoutMs,
  MAX_RETRY_DELAY_MS,
  type ProviderContext,
} from './provider.ts'

const messages = getMessages('voice', 'openai')

/** Ten minutes of audio is below OpenAI's 25 MB upload limit. */
const MAX_UPLOAD_SECONDS = 600

/** OpenAI retires these models on 26 February 2027. */
const RETIRED_MODEL_PATTERN = /^(whisper-1|gpt-4o(-mini)?-transcribe.*)$/

export const openaiErrorSchema = z.object({ error: z.object({ message: z.string() }) })

/** A client for the OpenAI API, or for the compatible API at `OPENAI_BASE_URL`. */
export class OpenaiClient {
  readonly host: string
  readonly baseUrl: string
  readonly #apiKey: string
  readonly proxy: ProxyConfig

  constructor(baseUrl: string, apiKey: string, proxy: ProxyConfig = {}) {
    this.baseUrl = baseUrl
    this.#apiKey = apiKey
    this.proxy = proxy
    this.host = URL.canParse(baseUrl) ? new URL(baseUrl).host : baseUrl
  }

  /**
   * OpenAI retires its legacy audio models in early 2027 while compatible services keep them, so requests differ by
   * host.
   */
  get isOfficialApi(): boolean {
    return /(^|\.)api\.openai\.com$/.test(this.host)
  }

  get headers(): Record<string, string> {
    return { authorization: `Bearer ${this.#apiKey}` }
  }

  /** Runs `request` and its retries within `timeoutMs`. The error never contains the key. */
  async runRequest<Result>(
    request: (signal: AbortSignal) => Promise<Result>,
    timeoutMs: number,
    abortSignal?: AbortSignal,
  ): Promise<Result> {
    const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(abortSignal ? [abortSignal] : [])])
    try {
      return await retryRequest(() => request(signal), { maxDelayMs: MAX_RETRY_DELAY_MS, signal })
    } catch (error) {
      abortSignal?.throwIfAborted()
      const cause = signal.aborted ? describeTimeout(timeoutMs) : describeNetworkError(error)
      throw createProviderError('OpenAI', cause.replaceAll(this.#apiKey, '…'))
    }
  }

  async post(path: string, body: FormData | Blob, signal: AbortSignal): Promise<Response> {
    const response = await fetchWithProxy(
      `${this.baseUrl}/audio/${path}`,
      { method: 'POST', headers: this.headers, body, signal },
      this.proxy,
    )
    if (response.ok) return response
    const reason = openaiErrorSchema.safeParse(await response.json().catch(() => undefined)).data?.error.message
    throw new HttpError(response.status, response.headers.get('retry-after'), reason)
  }

  async transcribe(
    audio: PcmAudio,
    configuredModel: string | undefined,
    hints: TranscriptionHints,
    abortSignal?: AbortSignal,
  ): Promise<string> {
    const requestedModel = configuredModel ?? 'whisper-1'
    const model = this.isOfficialApi && RETIRED_MODEL_PATTERN.test(requestedModel) ? 'gpt-transcribe' : requestedModel
    const { samples, sampleRate } = resampleAudio(audio, SPEECH_SAMPLE_RATE)
    const texts: string[] = []
    for (const segment of splitAtPauses(samples, MAX_UPLOAD_SECONDS)) {
      const form = createUploadForm({ samples: segment, sampleRate }, model, hints)
      const responseBody = await this.runRequest(
        async (signal) => (await this.post('transcriptions', form, signal)).json(),
        getTranscriptionTimeoutMs({ samples: segment, sampleRate }),
        abortSignal,
      )
      const transcript = z.object({ text: z.string() }).safeParse(responseBody).data?.text
      if (transcript === undefined) throw createProviderError('OpenAI', 'response has no text field')
      texts.push(transcript.trim())
    }
    return texts.join(' ')
  }
}

function createUploadForm(audio: PcmAudio, model: string, { language, vocabulary = [] }: TranscriptionHints): FormData {
  const form = new FormData()
  form.set('file', new Blob([new Uint8Array(encodeWav(audio))], { type: 'audio/wav' }), 'audio.wav')
  form.set('model', model)
  if (language) form.set(model.startsWith('gpt-transcribe') ? 'languages[]' : 'language', language)
  if (vocabulary.length > 0) form.set('prompt', vocabulary.join(' '))
  return form
}

export function probeOpenai<Implementation>(
  { environment, getOpenaiKey }: ProviderContext,
  createImplementation: (openai: OpenaiClient) => Implementation,
): Availability<Implementation> {
  const apiKey = getOpenaiKey() || environment.OPENAI_API_KEY
  if (!apiKey) return createUnavailable(messages.noKey(), messages.addKeyHint())
  const baseUrl = (environment.OPENAI_BASE_URL || 'https://api.openai.com/v1').replace(/\/+$/, '')
  const openai = new OpenaiClient(baseUrl, apiKey, getProviderProxyConfig(baseUrl, environment))
  return createAvailable(messages.sentToHost({ host: openai.host }), createImplementation(openai))
}
