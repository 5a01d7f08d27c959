// Exceptions, through virtual calls that are all made from one place.
#include "program.h"

namespace shapes
{
struct Shape {
    virtual void draw(int depth) = 0;
};

APART void
fail(int depth)
{
    if (depth > 1) {
        fail(depth - 1);
    }
    throw depth;
}

struct Circle : Shape {
    APART void draw(int depth) override
    {
        fail(depth);
    }
};

struct Square : Shape {
    APART void draw(int depth) override
    {
        fail(depth);
    }
};

APART void
drawAll(Shape *const *all)
{
    for (volatile int i = 0; i < 100; i = i + 1) {
        try {
            all[i % 2]->draw(2);
        } catch (int) {
            sink = sink + 1;
        }
    }
    leaf();
}
} // namespace shapes

int
main()
{
    shapes::Circle circle;
    shapes::Square square;
    shapes::Shape *all[] = {&circle, &square};
    shapes::drawAll(all);
}
