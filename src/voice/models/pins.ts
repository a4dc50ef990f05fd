import type { Checksum } from '../network/download.ts'

export type PinnedFile = readonly [size: number, checksum: Checksum]

/**
 * The commit and file checksums of each model, keyed by catalog id, from the hub's `revision` and `tree` APIs. An
 * unpinned file is verified against the hub's listing, at `revision` if its model has one.
 */
export const MODEL_PINS: Record<string, { revision: string; files: Record<string, PinnedFile> }> = {
  'whisper-large-v3-turbo': {
    revision: '41f01f3fe87f28c78e2fbf8b568835947dd65ed9',
    files: {
      'config.json': [1256, 'git-blob:ad2f44ff1ed66e12765b2392dc041469db91a462'],
      'generation_config.json': [3772, 'git-blob:cbe752958dc3e4671b0e0220aa1c545423a6d5f5'],
      'tokenizer.json': [2710337, 'git-blob:17456db595adc78a973f97d69d8cb50bc87c0b1c'],
      'model.safetensors': [1617824864, 'sha256:542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1'],
    },
  },
  'whisper-small': {
    revision: '973afd24965f72e36ca33b3055d56a652f456b4d',
    files: {
      'config.json': [1967, 'git-blob:113bb3efe3a7396f2ea629eef12637bd8085238d'],
      'generation_config.json': [3868, 'git-blob:d3823179a367fa912e3b911b3d2e71ab2a028290'],
      'tokenizer.json': [2480466, 'git-blob:1e95340ff836fad1b5932e800fb7b8c5e6d78a74'],
      'model.safetensors': [966995080, 'sha256:1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b'],
    },
  },
  'whisper-base': {
    revision: 'e37978b90ca9030d5170a5c07aadb050351a65bb',
    files: {
      'config.json': [1983, 'git-blob:708cca09e7e8a9364e444efe8b4f9c2691fc5f51'],
      'generation_config.json': [3807, 'git-blob:38eda87a0b22fdb85af5dfa14cf065147337137a'],
      'tokenizer.json': [2480466, 'git-blob:1e95340ff836fad1b5932e800fb7b8c5e6d78a74'],
      'model.safetensors': [290403936, 'sha256:07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b'],
    },
  },
  'whisper-tiny': {
    revision: '169d4a4341b33bc18d8881c4b69c2e104e1cc0af',
    files: {
      'config.json': [1983, 'git-blob:417aa9de49a132dd3eb6a56d3be2718b15f08917'],
      'generation_config.json': [3747, 'git-blob:4b26dd66b8f7bca37d851d259fdc118315cacc62'],
      'tokenizer.json': [2480466, 'git-blob:1e95340ff836fad1b5932e800fb7b8c5e6d78a74'],
      'model.safetensors': [151061672, 'sha256:7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395'],
    },
  },
  kokoro: {
    revision: '1939ad2a8e416c0acfeecc08a694d14ef25f2231',
    files: {
      'tokenizer.json': [3497, 'git-blob:4280f55fc1c32211bc9bb4d55545759a00054ecd'],
      'onnx/model.onnx': [325532232, 'sha256:8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb'],
    },
  },
  'piper-ljspeech': {
    revision: '787e2bde51f316fdd6727dbe37b765f37c766413',
    files: {
      'en_US-ljspeech-medium.onnx.json': [4972, 'git-blob:73ecdec4f6ab17a437936652dfe3a925bb19e098'],
      'en_US-ljspeech-medium.onnx': [
        63531379,
        'sha256:6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22',
      ],
    },
  },
}
