import { Component, type ReactNode, Suspense } from 'react';
import { Failure, Loading } from './answer.js';

/** What is inside loads and fails on its own. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    // The usual cause is code that an upgrade has replaced, which only loading the page again mends.
    if (error)
      return <Failure error={new Error(`This could not be shown: ${error.message}`)} retry={() => location.reload()} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
