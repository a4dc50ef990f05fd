import type { WhisperShape } from './config.ts'

/** A tensor of OpenAI's checkpoint. A quantized one is a matrix of shape [outputs, inputs]. */
export interface TensorDescription {
  name: string
  shape: number[]
  isQuantized?: true
}

export const MAX_ENCODER_FRAMES = 1500

/** Returns the tensors of each half of a model, in the order in which format v1 stores them. */
export function listTensors(config: WhisperShape): Record<'encoder' | 'decoder', TensorDescription[]> {
  const width = config.d_model
  const listFloatLayer = (name: string, ...inputShape: number[]): TensorDescription[] => [
    { name: `${name}.weight`, shape: [width, ...inputShape] },
    { name: `${name}.bias`, shape: [width] },
  ]
  const listLinear = (name: string, outputs = width, inputs = width): TensorDescription[] => [
    ...(name.endsWith('k_proj') ? [] : [{ name: `${name}.bias`, shape: [outputs] }]),
    { name: `${name}.weight`, shape: [outputs, inputs], isQuantized: true },
  ]
  const listProjections = (name: string, ...roles: string[]): TensorDescription[] =>
    roles.flatMap((role) => listLinear(`${name}.${role}_proj`))
  const listSelfAttention = (layer: string): TensorDescription[] => [
    ...listFloatLayer(`${layer}.self_attn_layer_norm`),
    ...listProjections(`${layer}.self_attn`, 'k', 'v', 'q', 'out'),
  ]
  const listFeedForward = (layer: string): TensorDescription[] => [
    ...listFloatLayer(`${layer}.final_layer_norm`),
    ...listLinear(`${layer}.fc1`, 4 * width),
    ...listLinear(`${layer}.fc2`, width, 4 * width),
  ]
  const [encoderLayers, decoderLayers] = [listLayers(config, 'encoder'), listLayers(config, 'decoder')]
  return {
    encoder: [
      ...listFloatLayer('encoder.conv1', config.num_mel_bins, 3),
      ...listFloatLayer('encoder.conv2', width, 3),
      { name: 'encoder.embed_positions.weight', shape: [MAX_ENCODER_FRAMES, width] },
      ...encoderLayers.flatMap((layer) => [...listSelfAttention(layer), ...listFeedForward(layer)]),
      ...listFloatLayer('encoder.layer_norm'),
      ...decoderLayers.flatMap((layer) => listProjections(`${layer}.encoder_attn`, 'k', 'v')),
    ],
    decoder: [
      { name: 'decoder.embed_tokens.weight', shape: [config.vocab_size, width], isQuantized: true },
      { name: 'decoder.embed_positions.weight', shape: [config.max_target_positions, width] },
      ...decoderLayers.flatMap((layer) => [
        ...listSelfAttention(layer),
        ...listFloatLayer(`${layer}.encoder_attn_layer_norm`),
        ...listProjections(`${layer}.encoder_attn`, 'q', 'out'),
        ...listFeedForward(layer),
      ]),
      ...listFloatLayer('decoder.layer_norm'),
    ],
  }
}

/** Returns the name prefix of each layer of `half`. */
export function listLayers(config: WhisperShape, half: 'encoder' | 'decoder'): string[] {
  return Array.from({ length: config[`${half}_layers`] }, (_, index) => `${half}.layers.${index}`)
}
