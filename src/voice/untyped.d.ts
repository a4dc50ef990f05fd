// Declarations for libraries that ship without types.
declare module 'audio-type' {
  export default function audioType(bytes: Uint8Array): string | undefined
}

declare module 'sherpa-onnx-node'
