# Ruby's Parallel gem on the "echo" workload. Its children are forks, so only the outputs have to cross.
require 'etc'
require 'parallel'

params = ARGV.grep(/=/).to_h { |word| word.split('=', 2) }
items = Integer(params.fetch('items'))
workers = Integer(params.fetch('workers', [Etc.nprocessors, 2].max))
inputs = Array.new(items, 'x'.b * Integer(params.fetch('bytes')))

start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
outputs = Parallel.map(inputs, in_processes: workers) { |input| input }
each = (Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - start).fdiv(items)

abort 'expected each output to equal its input' unless outputs == inputs
puts "us #{each / 1000}"
