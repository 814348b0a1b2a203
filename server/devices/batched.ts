interface Waiting<Input, Output> {
  input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

/**
 * Runs `work` once for all the calls that arrived while it was busy, and gives each caller the shared result. A lone
 * call runs at once, and no call joins a run that began before it, so nobody gets an answer older than their question.
 */
export function batched<Input, Output>(
  maxSize: number,
  work: (inputs: Input[]) => Promise<Output>,
): (input: Input) => Promise<Output> {
  const queue: Waiting<Input, Output>[] = [];
  let running = false;

  async function drain(): Promise<void> {
    running = true;
    while (queue.length > 0) {
      const batch = queue.splice(0, maxSize);
      try {
        const output = await work(batch.map((waiting) => waiting.input));
        for (const waiting of batch) waiting.resolve(output);
      } catch (error) {
        for (const waiting of batch) waiting.reject(error);
      }
    }
    running = false;
  }

  return (input) =>
    new Promise((resolve, reject) => {
      queue.push({ input, resolve, reject });
      if (!running) void drain();
    });
}
