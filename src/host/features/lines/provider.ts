import type { AssistedLine, AudioListener, Line, OpenLineOptions } from '../../../phone/line.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { HostCore } from '../../core/core.ts'
import type { LineProcess } from './line-process.ts'

export type LinesCore = Pick<HostCore, 'paths' | 'isTemporary' | 'settings' | 'services' | 'desktop' | 'bubble'>

/** The part of the voice feature that the lines depend on. */
export interface LineVoice {
  canTranscribe(): boolean
  /** Suppresses Bori's speech output until the result is disposed. */
  mute(): Disposable
}

export interface LineProviderContext extends LinesCore {
  voice: LineVoice
  /** Starts the built entry `entryName`, which calls `serveLine`. Its call is hung up when the host closes. */
  spawnLine<Config>(entryName: string, onAudio?: AudioListener): LineProcess<Config>
}

/** A line's state and services in a running host. */
export interface LineController extends Partial<Disposable> {
  /** Resolves when the line can dial, or rejects with the code `line_not_ready`. Called before each call. */
  open(options: OpenLineOptions): Promise<Line>
  /** Defined for a line that may be limited to dialling. */
  getAssistedLine?(isInteractive: boolean): Promise<AssistedLine | undefined>
}

/** A provider of real calls. The host loads every provider at launch, so each imports its large modules lazily. */
export interface LineProvider {
  /** Returns whether the line is supported on this computer. */
  isSupported(): boolean
  /** Returns whether `settings` contain every value that the line requires. */
  isConfigured(settings: Settings['lines']): boolean
  /** Returns the line's rows of `bori doctor`. Makes no network request. */
  runChecks(paths: Paths, settings: Settings['lines'], canTranscribe: () => boolean): Promise<CheckResult[]>
  createController(context: LineProviderContext): LineController
}
