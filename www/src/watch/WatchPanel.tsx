export function WatchButton() {
  return null;
}

export function WatchPanel() {
  return null;
}
