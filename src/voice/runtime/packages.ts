import type { ModelFamily } from '../engine/contract.ts'

/** The name of an npm package that the speech engine loads at run time. */
export type RuntimeName = 'onnxruntime-node' | 'sherpa-onnx-node' | 'phonemizer'

export const FAMILY_RUNTIMES: Record<ModelFamily, readonly RuntimeName[]> = {
  whisper: ['onnxruntime-node'],
  kokoro: ['onnxruntime-node', 'phonemizer'],
  piper: ['onnxruntime-node', 'phonemizer'],
  'sense-voice': ['sherpa-onnx-node'],
  supertonic: ['sherpa-onnx-node'],
}

export interface RuntimePackage {
  name: string
  version: string
  /** The tarball size in bytes. */
  size: number
  integrity: string
}

/** A test compares these with package-lock.json. */
const TARBALLS: Record<string, [size: number, integrity: string]> = {
  'onnxruntime-node@1.31.1': [
    115391311,
    'sha512-ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==',
  ],
  'onnxruntime-node@1.23.2': [
    97134627,
    'sha512-OBTsG0W8ddBVOeVVVychpVBS87A9YV5sa2hJ6lc025T97Le+J4v++PwSC4XFs1C62SWyNdof0Mh4KvnZgtt4aw==',
  ],
  'onnxruntime-common@1.31.1': [
    72322,
    'sha512-F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==',
  ],
  'onnxruntime-common@1.23.2': [
    65554,
    'sha512-5LFsC9Dukzp2WV6kNHYLNzp8sT6V02IubLCbzw2Xd6X5GOlr65gAX6xiJwyi2URJol/s71gaQLC5F2C25AAR2w==',
  ],
  'phonemizer@1.2.1': [
    1369002,
    'sha512-v0KJ4mi2T4Q7eJQ0W15Xd4G9k4kICSXE8bpDeJ8jisL4RyJhNWsweKTOi88QXFc4r4LZlz5jVL5lCHhkpdT71A==',
  ],
  'sherpa-onnx-node@2.0.3': [
    15082,
    'sha512-aReA35w32vyoFvX6W1D7nfcN2E7ITOSvs7IU8hjSIN2GaiqIJnjpGhTECC+TwL37DqCTWHqWAMVCQdyBgIC2CA==',
  ],
  'sherpa-onnx-darwin-arm64@2.0.3': [
    10321951,
    'sha512-PuPsSgMvzKYYBG+/CwEZbbtl4kmztravlpN8KmsQy2jWGJ3WjEJ1NkPzUNgEbrq/9s5xnyd20FFlWJXOIcAHoA==',
  ],
  'sherpa-onnx-darwin-x64@2.0.3': [
    11513279,
    'sha512-ZFSsikOf0xrnvEl8Xj5Z8IpG0hqWGFDy3HwLFagwV1apftVgh/SVXbwQ+pIf0xFRBrAr+SaR3asvoCEc6DxOSg==',
  ],
  'sherpa-onnx-linux-x64@2.0.3': [
    11339333,
    'sha512-cORrflhfgu/vD22UAfU4DvwCjKC6cSmVGM2o2fXnM6O9meN8Mpu5enqb/afIi+Nwweo9eS6YmaQcvmT+L6ia2A==',
  ],
  'sherpa-onnx-linux-arm64@2.0.3': [
    14150358,
    'sha512-F4cciAFw4rrV39CR6o1yNLG1e/Gcd4Je2wGxi4Q+jl1NJh7VSvE3n4NCz4bQzBlvZWgU8ThhV9ggD6xC5iJWFQ==',
  ],
  'sherpa-onnx-win-x64@2.0.3': [
    8958589,
    'sha512-UDPUCNmuhWWC0oNMphHjgdRE0M8bVbUFXk9AyyJUuOtubmxhQBLz2sd2v6RWIAXSDh/7GwPbImLqAWI51ITTNQ==',
  ],
  'sherpa-onnx-win-arm64@2.0.3': [
    8562897,
    'sha512-oRBCmaF705o+LD9gMexG2yUcQRT619xD+HGKpuTTYyxM3BB/4GtNkt5rXrKT9Z9ZzFt8guKeAw29Xob3K6LMlg==',
  ],
}

/** Returns the package `name` followed by its run-time dependencies, or `[]` if there is no build for the platform. */
export function getRuntimePackages(
  name: RuntimeName,
  platform: string = process.platform,
  arch: string = process.arch,
): RuntimePackage[] {
  if (!/^(darwin|linux|win32)-(x64|arm64)$/.test(`${platform}-${arch}`)) return []
  // 1.23.2 is the last release with a binary for Intel Macs.
  const onnxVersion = platform === 'darwin' && arch === 'x64' ? '1.23.2' : '1.31.1'
  const [version, ...dependencies] = {
    'onnxruntime-node': [onnxVersion, 'onnxruntime-common'] as const,
    'sherpa-onnx-node': ['2.0.3', `sherpa-onnx-${platform.replace('win32', 'win')}-${arch}`] as const,
    phonemizer: ['1.2.1'] as const,
  }[name]
  return [name, ...dependencies].map((packageName) => {
    const [size, integrity] = TARBALLS[`${packageName}@${version}`] as [number, string]
    return { name: packageName, version, size, integrity }
  })
}
