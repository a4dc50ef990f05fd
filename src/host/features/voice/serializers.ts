// The `--json` output of the voice commands. Its keys are public: see docs/commands.md.
import type {
  CapabilityStatus,
  ModelSummary,
  RecognizerChoice,
  VoiceReport,
} from '../../../protocol/voice-providers.ts'

const serializeCapability = ({ ok, detail, fix }: CapabilityStatus): object => ({ ok, detail, fix })

function serializeCapabilities(capabilities: Record<string, CapabilityStatus>): object {
  return Object.fromEntries(Object.entries(capabilities).map(([id, value]) => [id, serializeCapability(value)]))
}

function serializeModel({ id, name, purpose, languages, megabytes, licence, isInstalled }: ModelSummary): object {
  return { id, name, purpose, languages, megabytes, licence, installed: isInstalled }
}

function serializeChoice(choice: RecognizerChoice): object {
  return { ...serializeCapability(choice), name: choice.name, realTimeFactor: choice.realTimeFactor }
}

export function serializeVoiceReport(report: VoiceReport): object {
  const { providers, isRuntimeMissing, speed } = report
  return {
    stt: serializeCapability(report.stt),
    tts: serializeCapability(report.tts),
    voices: serializeCapabilities(report.voices),
    player: serializeCapability(report.player),
    recorder: serializeCapability(report.recorder),
    providers: { stt: serializeCapabilities(providers.stt), tts: serializeCapabilities(providers.tts) },
    models: report.models.map(serializeModel),
    speed: {
      processor: speed.processor,
      dictation: serializeChoice(speed.dictation),
      calls: serializeChoice(speed.calls),
    },
    hasOpenaiKey: report.hasOpenaiKey,
    isRuntimeMissing: { stt: isRuntimeMissing.stt, tts: isRuntimeMissing.tts },
    runtimeMegabytes: report.runtimeMegabytes,
  }
}

export const serializeTranscription = (transcript: string): object => ({ text: transcript })

/** `path` is undefined when the provider played the text itself. */
export const serializeSynthesis = (path: string | undefined): object => ({ file: path ?? null })
