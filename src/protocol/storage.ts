import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

/** In display order. */
export const STORAGE_KINDS = ['history', 'noteIndex', 'attachments'] as const
export type StorageKind = (typeof STORAGE_KINDS)[number]

export const storageService = {
  name: 'storage',
  state: undefined,
  events: {},
  commands: {
    /** Returns the bytes on disk of each kind of data that grows with use. */
    getSizes: { input: emptyInputSchema, output: declareType<Record<StorageKind, number>>() },
  },
} as const satisfies ServiceDefinition
