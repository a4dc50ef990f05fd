export const captureCatalog = {
  feature: {
    title: 'Look at my screen',
    fileName: 'Screenshot',
    failed: 'Nothing was captured',
    openSettings: 'Open System Settings',
    macPermission:
      'macOS has not allowed screen recording. In System Settings → Privacy & Security → Screen Recording, turn on Bori, or the terminal that started it. Then restart Bori.',
    noPicker:
      'Under Wayland only the desktop’s own tool may capture the screen. Install spectacle, gnome-screenshot or grimshot, or paste a screenshot into the chat.',
  },
  picker: {
    title: 'Drag a region, or click a window',
    hint: 'Tab picks a window · Enter attaches · Esc cancels',
    image: 'Your screen',
  },
}
